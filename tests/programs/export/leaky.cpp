// Holds the text of the file "planted" in each sort of variable, and then fails in the way that PLANT_IN names.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <err.h>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

volatile int *volatile nowhere;

struct Request {
    int attempts;
    const char *body;
    char line[400];
};

static void fail(const std::string &text)
{
    const std::string way = getenv("PLANT_IN");
    if (way == "exception")
        throw std::runtime_error("cannot use " + text);
    if (way == "error")
        errx(1, "cannot use %s", text.c_str());
    *nowhere = 1;
}

int main() // NOLINT(bugprone-exception-escape)
{
    std::ifstream file("planted");
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const char *pointer = text.c_str();
    Request request = {4711, pointer, ""};
    strncpy(request.line, pointer, sizeof request.line - 1);
    const std::wstring wide(text.begin(), text.end());
    const std::vector<unsigned char> bytes(text.begin(), text.end());
    const std::deque<char> queue(text.begin(), text.end());
    std::array<std::byte, 400> raw{};
    memcpy(raw.data(), request.line, raw.size());
    const std::map<std::string, std::optional<std::string>> table = {{text, text}};
    fail(text);
}
