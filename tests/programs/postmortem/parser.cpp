#include <stdexcept>

__attribute__((noinline)) static int port_parse(int count)
{
    if (count > 0)
        throw std::runtime_error("no port given"); // @throw
    return count;
}

int main(int count, char **)
{
    return port_parse(count) + 1;
}
