// what: One thread crashes in a method while another is in a method of the same object, and a third in another object's.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: items
// states: another thread is in a method of the same Cart here, in Cart::clear
#include <atomic>
#include <thread>
#include <unistd.h>

static std::atomic<int> inside;

struct Cart {
    int *volatile items = new int(1);
    __attribute__((noinline)) void browse()
    {
        inside++;
        pause(); // INNOCENT
        items = items;
    }
    __attribute__((noinline)) void clear()
    {
        items = nullptr;
        inside++;
        pause();
        items = new int(0);
    }
    __attribute__((noinline)) int total()
    {
        return *items + (items != nullptr); // CULPRIT
    }
};

int main()
{
    Cart cart, other;
    std::thread browsing(&Cart::browse, &other), clearing(&Cart::clear, &cart);
    while (inside < 2)
        usleep(1000);
    return cart.total();
}
