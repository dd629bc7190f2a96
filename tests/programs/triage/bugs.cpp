// Several bugs, and several ways to reach each. The arguments are a letter for the way, and a number.
#include <cassert>
#include <cstdlib>
#include <stdexcept>
#include <string>

static int *volatile nowhere;
static volatile int sink;

static void twins(int which)
{
    if (which == 1) {
        sink = *nowhere;
        sink = 1;
    }
    sink = which;
    sink = *nowhere;
}

// Inlined, both copies would share one instruction, to which clang gives no line.
template <typename Number> __attribute__((noinline)) static void scale(Number by)
{
    sink = static_cast<int>(by) * *nowhere;
}

static void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    sink = *nowhere + depth;
}

static int pong(int depth);

static int ping(int depth)
{
    sink = pong(depth + 1);
    return sink;
}

static int pong(int depth)
{
    sink = depth < 0 ? 0 : ping(depth + 1);
    return sink;
}

static void refuse(int number)
{
    throw std::runtime_error("no order " + std::to_string(number));
}

int main(int, char **arguments)
{
    int number = std::atoi(arguments[2]);
    auto closure = [&] { sink = *nowhere - number; };
    switch (arguments[1][0]) {
    case 't':
        twins(number);
        break;
    case 's':
        number ? scale(1.5) : scale(2);
        break;
    case 'd':
        descend(number);
        break;
    case 'o':
        return number ? ping(0) : pong(0);
    case 'r':
        refuse(number);
        break;
    case 'c':
        closure();
        break;
    default:
        assert(number < 0);
    }
}
