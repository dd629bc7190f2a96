// Bugs under the failure handler of glog or, with -DABSEIL, of abseil. The comments mark lines for the tests.
#include <cstdlib>
#include <cstring>

#ifdef ABSEIL
#include <absl/debugging/failure_signal_handler.h>
#include <absl/debugging/symbolize.h>
#else
#include <glog/logging.h>
#endif

namespace shop
{

struct Order {
    int id, total;
};

Order *volatile current;

int order_total()
{
    return current->total; // mark: read
}

void order_refuse()
{
    std::abort(); // mark: abort
}

void order_check(int count)
{
#ifndef ABSEIL
    CHECK_EQ(count, 3) << "an order has three parts"; // mark: check
#endif
}

} // namespace shop

int main(int argc, char **argv)
{
#ifdef ABSEIL
    absl::InitializeSymbolizer(argv[0]);
    absl::InstallFailureSignalHandler({});
#else
    FLAGS_logtostderr = true;
    google::InitGoogleLogging(argv[0]);
    google::InstallFailureSignalHandler();
#endif
    if (std::strcmp(argv[1], "abort") == 0)
        shop::order_refuse();
    if (std::strcmp(argv[1], "check") == 0)
        shop::order_check(argc);
    return shop::order_total(); // mark: call
}
