// what: the exception class is a second base
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: second_base_error
// text: string member, too long to lie inside it
#include <exception>
#include <string>

struct string_error : std::exception {
    std::string text = "a string member, too long to lie inside it";
    const char *what() const noexcept override
    {
        return text.c_str();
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

int main()
{
    throw second_base_error();
}
