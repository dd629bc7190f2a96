// what: what() returns an array member
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: array_error
// text: an array
#include <exception>

struct array_error : std::exception {
    char text[16] = "an array";
    const char *what() const noexcept override
    {
        return text;
    }
};

int main()
{
    throw array_error();
}
