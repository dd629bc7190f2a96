// what: A callback captures a local pointer by reference, and runs after that function has returned.
// flags: -std=c++17
// command: why
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: camera
// fact: dead-frame
#include <cstdio>
#include <functional>
#include <memory>
#include <vector>

struct Camera {
    int frames = 0;
};
static std::vector<std::function<void()>> on_frame;

__attribute__((noinline)) void watch(Camera &device)
{
    Camera *camera = &device;
    on_frame.push_back([&] {
        camera->frames++; // CULPRIT
    });
}

__attribute__((noinline)) int calibrate(int gain)
{
    volatile long table[64];
    for (int i = 0; i < 64; i++)
        table[i] = gain * 0; // INNOCENT
    return table[gain];
}

__attribute__((noinline)) void set_up(Camera &device)
{
    volatile char name[256] = "front";
    watch(device);
    fprintf(stderr, "watching %c\n", name[0]);
}

int main(int argc, char **)
{
    Camera front;
    set_up(front);
    calibrate(argc);
    for (auto &callback : on_frame)
        callback();
    printf("%d\n", front.frames);
}
