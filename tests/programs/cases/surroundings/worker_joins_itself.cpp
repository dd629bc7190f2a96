// what: The worker drops the last shared_ptr to its own pool, whose destructor joins the worker: "Resource deadlock avoided".
// ends: SIGABRT
// reports: 1
// kind: uncaught-exception
// hint: self-join
// fact: self-join
#include <future>
#include <memory>
#include <thread>
#include <unistd.h>

struct Pool {
    std::thread worker;
    ~Pool()
    {
        worker.join(); // CULPRIT
    }
};

int main()
{
    std::promise<void> released;
    auto pool = std::make_shared<Pool>();
    pool->worker = std::thread([pool, done = released.get_future()]() mutable {
        done.wait();
        pool.reset();
    });
    pool.reset();
    released.set_value();
    pause();
}
