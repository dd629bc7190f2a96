#include "case.h"

#include <algorithm>
#include <functional>
#include <regex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct shape {
    virtual ~shape()
    {
        describe();
    }
    void describe()
    {
        sink = sides();
    }
    virtual int sides() = 0;
};

struct square : shape {
    int sides() override
    {
        return 4;
    }
};

CASE(pure_virtual)
{
    square tile;
}

CASE(joinable_thread)
{
    std::thread worker([] {});
}

CASE(sort_comparator)
{
    std::vector<int> scores(100000, 7);
    std::sort(scores.begin(), scores.end(), [](int, int) { return true; });
}

CASE(regex_recursion)
{
    sink = std::regex_match(std::string(1000000, 'a'), std::regex("(a|b)*"));
}

static void fail()
{
    throw std::runtime_error("no room"); // thrown by fail
}

static void promise_not_to() noexcept
{
    fail();
}

CASE(through_noexcept)
{
    promise_not_to();
}

CASE(in_thread)
{
    std::thread(fail).join(); // thread made
}

CASE(string_from_null)
{
    std::string home(static_cast<const char *>(nothing));
}

CASE(number_parsing)
{
    sink = std::stoi("many");
}

CASE(empty_function)
{
    std::function<void()> done;
    done();
}
