// what: A constructor starts a thread before it has set the member that the thread uses. It seldom crashes.
// command: why --tries 200
// ends: exit 0 || SIGSEGV || SIGABRT
// then: SIGSEGV || SIGABRT
// stdout: varies
// reports: 1
// kind: null-dereference
// expression: queue || none
// unnamed: the constructor may have set it by the time of the report
// fact: data-race
#include <thread>

struct Queue {
    long taken = 0;
};

struct Worker {
    Queue *volatile queue = nullptr;
    std::thread thread;

    explicit Worker(Queue *source)
    {
        auto work = [this] {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            queue->taken++; // CULPRIT
        };
        thread = std::thread(work); // ORIGIN thread-created
        queue = source;
    }
};

int main()
{
    Queue queue;
    Worker worker(&queue);
    worker.thread.join();
}
