#include "case.h"

#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>

struct literal_error : std::exception {
    const char *what() const noexcept override
    {
        return "a literal";
    }
};

struct string_error : std::exception {
    std::string text = "a string member, too long to lie inside it";
    const char *what() const noexcept override
    {
        return text.c_str();
    }
};

struct array_error : std::exception {
    char text[16] = "an array";
    const char *what() const noexcept override
    {
        return text;
    }
};

struct tagged {
    virtual ~tagged() = default;
    long tag = 1;
};

struct second_base_error : tagged, string_error {
    const char *what() const noexcept override
    {
        return text.c_str() + 2;
    }
};

struct virtual_base_error : tagged, virtual std::runtime_error {
    virtual_base_error() : std::runtime_error("a virtual base")
    {
    }
};

struct choosing_error : std::runtime_error {
    choosing_error() : std::runtime_error("never returned")
    {
    }
    const char *what() const noexcept override
    {
        return zero ? "one" : getenv("PATH");
    }
};

CASE(literal)
{
    throw literal_error();
}

CASE(string_member)
{
    throw string_error();
}

CASE(array_member)
{
    throw array_error();
}

CASE(second_base)
{
    throw second_base_error();
}

CASE(virtual_base)
{
    throw virtual_base_error();
}

CASE(computed)
{
    throw choosing_error();
}

CASE(system_failure)
{
    throw std::system_error(ENOENT, std::generic_category(), "open");
}

CASE(number)
{
    throw 42;
}

CASE(plain_text)
{
    throw "plain text";
}

CASE(plain_string)
{
    throw std::string("plain string");
}

OPAQUE static void fail()
{
    throw std::runtime_error("first"); // thrown by fail
}

CASE(rethrown)
{
    try {
        fail();
    } catch (...) {
        try {
            throw std::logic_error("handled");
        } catch (...) {
            sink = 1;
        }
        throw;
    }
}

CASE(rethrown_elsewhere)
{
    std::exception_ptr saved;
    std::thread([&] {
        try {
            fail();
        } catch (...) {
            saved = std::current_exception();
        }
    }).join();
    std::rethrow_exception(saved);
}

CASE(caught_and_aborted)
{
    try {
        fail();
    } catch (...) {
        abort();
    }
}

CASE(handled_long_ago)
{
    try {
        fail();
    } catch (...) {
        sink = 1;
    }
    abort();
}
