// what: reaches a trap
// ends: SIGILL
// reports: 1
// kind: trap
// aarch64 ends: SIGTRAP
// states: reached a trap
int main(void)
{
    __builtin_trap();
}
