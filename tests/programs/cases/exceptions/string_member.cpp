// what: what() returns a string member's text
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: string_error
// text: a string member, too long to lie inside it
#include <exception>
#include <string>

struct string_error : std::exception {
    std::string text = "a string member, too long to lie inside it";
    const char *what() const noexcept override
    {
        return text.c_str();
    }
};

int main()
{
    throw string_error();
}
