// What `faultline why --tries` and libfaultline-delays.so share.
#pragma once

#include <stdint.h>

#define DELAYS_LIBRARY "libfaultline-delays.so"
// The number that decides all delays. With 0 there are none.
#define RUN_SCHEDULE_VARIABLE "FAULTLINE_RUN_SCHEDULE"
// An int64_t of the library's: how far from its thread pointer each thread has its wire_held_locks.
#define HELD_LOCKS_SYMBOL "faultline_held_locks_offset"

enum { WIRE_HELD_LOCKS_MAX = 7 };

struct wire_held_locks {
    uint64_t count; // of all, also those that have found no room
    uint64_t locks[WIRE_HELD_LOCKS_MAX];
};

// A number that depends on these three alone, so that a schedule does not depend on the order of the threads' events.
static inline uint64_t schedule_draw(uint64_t schedule, uint64_t thread, uint64_t event)
{
    uint64_t mixed = schedule * 0x9e3779b97f4a7c15 + thread * 0xd1b54a32d192ed03 + event * 0x8cb92ba72f3d8dd7;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

// From 0.1 to 6.4 ms, with each doubling as likely as the next. Shorter ones drown in the scheduler's own noise.
static inline int64_t schedule_delay_ns(uint64_t draw)
{
    enum { SHORTEST_NS = 100 * 1000, DOUBLINGS = 6 };
    return (int64_t)((SHORTEST_NS + (draw >> 32) % SHORTEST_NS) << (draw >> 16) % DOUBLINGS);
}
