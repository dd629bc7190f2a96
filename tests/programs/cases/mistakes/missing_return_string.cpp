// what: a std::string function has no return statement, so optimised code runs on past its end
// processor: x86-64: on aarch64 it runs on into code that loops for ever
// ends: SIGSEGV
// reports: 1
// hint: missing-return
// kind: bad-jump
// stdout: varies
// builds: gcc-O2
// states: unit_name
// states: return statement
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
