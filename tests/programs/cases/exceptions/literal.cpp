// what: what() returns a literal
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// exception: literal_error
// text: a literal
#include <exception>

struct literal_error : std::exception {
    const char *what() const noexcept override
    {
        return "a literal";
    }
};

int main()
{
    throw literal_error();
}
