// what: The container was not empty when its element was read.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: this
// never: is empty
#include "opaque.h"

#include <vector>

struct Task {
    long id;
    long run(std::vector<Task *> &queue);
};

OPAQUE long Task::run(std::vector<Task *> &queue)
{
    queue.pop_back();
    __asm__ volatile("" ::
                         : "memory");
    return id; // CULPRIT
}

OPAQUE long drain(std::vector<Task *> &queue)
{
    return queue.back()->run(queue) + 1;
}

int main()
{
    std::vector<Task *> queue{static_cast<Task *>(nothing)};
    return static_cast<int>(drain(queue));
}
