// Gives each run of a command the same standard input, and the later ones outputs that nobody sees.
#pragma once

#include "core/base/arena.h"
#include "core/commands/why/capture.h"

#include <stdbool.h>
#include <sys/types.h>

struct input {
    int record;   // what a pipe or a socket has given; -1 for an input that can be read again
    off_t offset; // where that started
    int helper;   // the process that records or replays it, or 0
    // Nothing can stand between a program and its terminal unnoticed, so later runs get an empty input instead.
    bool is_terminal;
};

// Makes this process's standard input the first run's. Complains on failure.
MUST_CHECK bool input_start(struct arena *arena, struct input *input);
// The same for another run.
MUST_CHECK bool input_replay(struct input *input);
void input_stop(struct input *input);

// The command writes to `writer`, and a helper reads that.
struct relay {
    int writer, reader; // -1 if there is none
    int helper;
};

// stdio sizes its buffers by the kind of file, which moves every later block. So a terminal is replaced by another.
// Output that is kept passes a pipe, since opening /dev/stdout would empty a file.
struct silence {
    struct relay relays[2]; // for the output and the errors; the second has none if it uses the first
    bool is_kept, are_one;
};

// With `capture`, what is written is kept there.
struct silence silence_start(const struct capture *capture);
// In the command's process.
void silence_apply(const struct silence *silence);
void silence_stop(struct silence *silence);
