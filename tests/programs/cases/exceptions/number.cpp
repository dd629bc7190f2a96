// what: throws a number
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: int
// text: none
int main()
{
    throw 42;
}
