// what: A function of the user's ends in a jump into the C++ library, and had no frame.
// builds: gcc-O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// never: in main:
#include <string>
#include <vector>
static bool assign(const std::string &from, std::string &to)
{
    to = from; // CULPRIT
    return true;
}
static bool first_of(const std::vector<std::string> &words, std::string &to)
{
    return assign(words[0], to);
}
struct Setting {
    std::vector<std::string> raw, cooked;
    __attribute__((noinline)) void read(std::string &to) const
    {
        const auto &words = cooked.empty() ? raw : cooked;
        first_of(words, to);
    }
};
int main()
{
    Setting s;
    std::string v;
    s.read(v);
    return v.size();
}
