// what: two functions call each other for ever
// ends: SIGSEGV
// reports: 1
// kind: stack-overflow
// hint: none
// states: calls deep, through p
static void pong(int depth);

static void ping(int depth)
{
    pong(depth + 1);
}

static void pong(int depth)
{
    ping(depth + 1);
}

int main(void)
{
    ping(0);
}
