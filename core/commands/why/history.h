// What one process has done to the watched word.
#pragma once

#include "core/commands/why/store_stack.h"
#include "core/target/moment.h"
#include "preload/wire/records.h"

struct store {
    bool has_happened, has_before;
    bool is_inherited; // it was made before the process was forked
    uint64_t value, before;
    struct wire_block block; // the record of the word's block at that time
    char thread_name[16];
    struct moment moment; // only if it left the bad value
};

// What is known once the process has crashed at the same instruction.
struct finding {
    int pid;        // as the process knows it
    uint64_t value; // in the word then
    bool is_as_at_start, is_by_crashed_thread, was_loaded;
    struct wire_block block;
    struct store *store;
    struct store_stack stack;
};

struct findings VECTOR_OF(struct finding);

// The same for all processes of a run.
struct vigil {
    struct arena *arena;
    const struct settings *settings;
    const struct report *crash; // of the first run
    bool watches_loads;         // to tell which store the crash has read, and not only which was last
    const char *run_folder;
    struct findings findings;
};

struct history;

// After an exec. NULL unless it runs the program that crashed.
struct history *history_start(struct vigil *vigil, int pid);
// For a forked child. These three take NULL.
struct history *history_copy(const struct history *history, int pid);
struct history *history_share(struct history *history);
void history_release(struct history *history);

// The rest are for a stopped thread.
// `left_out` has a bit for each watchpoint to leave unset.
MUST_CHECK bool history_arm(const struct history *history, int tid, unsigned left_out);

enum stop_outcome { STOP_IS_PROGRAMS, STOP_IS_OURS, STOP_LOSES_WATCH, STOP_AT_EXCLUSIVE_ACCESS };

// `passing` belongs to the thread, and starts as 0. While it is not, the thread must run one instruction at a time.
enum stop_outcome history_see_signal(struct history *history, int tid, int signal, unsigned *passing);
