// what: throws a literal
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: char const*
// text: plain text
int main()
{
    throw "plain text";
}
