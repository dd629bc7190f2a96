// what: Correct threads stay correct however they are delayed.
// command: why --tries 8
// ends: exit 0
// reports: any
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <mutex>
#include <thread>

int main()
{
    std::mutex lock;
    std::condition_variable filled;
    std::deque<int> queue;
    long sum = 0;
    std::thread consumer([&] {
        for (int taken = 0; taken < 20000; taken++) {
            std::unique_lock<std::mutex> held(lock);
            filled.wait(held, [&] { return !queue.empty(); });
            sum += queue.front();
            queue.pop_front();
        }
    });
    for (int i = 0; i < 20000; i++) {
        std::lock_guard<std::mutex> held(lock);
        queue.push_back(i);
        filled.notify_one();
    }
    consumer.join();
    printf("%ld\n", sum);
}
