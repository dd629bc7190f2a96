// Keeps a run's output, to be shown if that run turns out to be the one that matters.
#pragma once

#include "core/base/arena.h"

// They are one file where both outputs lead to one place, so that the order is kept. -1 if there is no room.
struct capture {
    int output, error;
};

// It lasts as long as the arena.
struct capture capture_open(struct arena *arena);
void capture_show(const struct capture *capture);
