// The same in C++, where a helper may throw. See helpers.c.
#include <cstdio>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#define APART __attribute__((noinline))

volatile int zero, one = 1;

[[noreturn]] APART void fail(const char *message)
{
    throw std::runtime_error(message);
}

APART void fatal(const std::string &message)
{
    std::cerr << "fatal: " << message << '\n';
    std::abort();
}

APART void through_throw()
{
    if (one)
        fail("no such table"); // way: throw: uncaught std::runtime_error (through fail)
}

APART void through_rethrow()
{
    std::exception_ptr kept;
    try {
        if (one)
            fail("later"); // way: rethrow: uncaught std::runtime_error (through fail)
    } catch (...) {
        kept = std::current_exception();
    }
    std::rethrow_exception(kept);
}

APART void through_stream(const std::string &message)
{
    if (one)
        fatal(message); // way: stream: index is full (through fatal)
    zero = 0;
}

APART void through_composed(const std::string &message)
{
    if (one)
        fatal(message); // way: composed: fatal: no way composed (through fatal)
    zero = 0;
}

struct FatalLine {
    ~FatalLine()
    {
        std::fputc('\n', stderr);
        std::abort();
    }
    void operator<<(const char *more) noexcept
    {
        std::fputs(more, stderr);
    }
};

APART void through_destructor()
{
    if (one)
        FatalLine() << "no quorum"; // way: destructor: the program aborted (through FatalLine::~FatalLine)
    zero = 0;
}

APART void last_step(const char *name, const std::vector<int> &sizes)
{
    std::cout << name;
    zero = sizes.at(5); // way: library_check: uncaught std::out_of_range from vector::at
    std::exit(1);
}

int main(int count, char **words) // NOLINT(bugprone-exception-escape)
{
    const std::string way = words[count - 1];
    if (way == "throw")
        through_throw();
    if (way == "rethrow")
        through_rethrow();
    if (way == "stream")
        through_stream("index is full");
    if (way == "composed")
        through_composed("no way " + way);
    if (way == "destructor")
        through_destructor();
    last_step(words[0], std::vector<int>(static_cast<size_t>(count)));
}
