// A failed check of PyTorch's. The comments mark lines for the tests.
#include <cstdint>

// From c10/util/Exception.h, where TORCH_CHECK calls it.
namespace c10::detail
{
[[noreturn]] void torchCheckFail(const char *function, const char *file, uint32_t line, const char *message);
}

static void shape_check(int rank)
{
    if (rank != 2)
        c10::detail::torchCheckFail(__func__, __FILE__, __LINE__, "expected a matrix"); // mark: check
}

namespace shop
{

void forecast(int rank)
{
    shape_check(rank); // mark: call
}

} // namespace shop

int main(int argc, char **)
{
    shop::forecast(argc);
}
