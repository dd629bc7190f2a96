// what: with no return statement, optimised code runs on into bytes that have no line
// processor: x86-64: on aarch64 it runs on into main, and loops or overflows the stack
// ends: SIGSEGV
// reports: 1
// kind: bad-jump
// stdout: varies
// builds: O2
// never: has no debug info
// never: the stack ran out after 1,
#include <cstdio>
#include <string>

__attribute__((noinline)) std::string unit_name(int unit)
{
    std::printf("unit %d\n", unit);
}

int main(int argc, char **)
{
    std::string name = unit_name(argc);
    return name.size() > 99;
}
