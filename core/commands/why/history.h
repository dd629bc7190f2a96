// What one process has done to the watched word.
#pragma once

#include "core/commands/why/store_stack.h"
#include "core/target/moment.h"
#include "core/trace/tracer.h"
#include "preload/wire/records.h"

struct store {
    bool has_happened, has_before;
    bool is_inherited; // it was made before the process was forked
    uint64_t value, before;
    uint64_t left;           // its value, or that of later stores on which the assertion fails as well
    uint64_t number;         // among the stores to the word, from 1
    struct wire_block block; // the record of the word's block at that time
    char thread_name[16];
    struct moment moment; // only if it left the bad value
};

// What is known once the process has crashed at the same instruction.
struct watched_crash {
    int pid;                 // as the process knows it
    uint64_t value;          // in the word then
    bool is_last_store_seen; // the watchpoint has seen that value stored
    bool is_as_at_start, is_by_crashed_thread, was_loaded;
    struct wire_block block;
    struct store *store;
    struct store_finding found; // if the store left the bad value
};

struct watched_crashes VECTOR_OF(struct watched_crash);

// The same for all processes of a run.
struct watched_run {
    struct arena *arena;
    const struct settings *settings;
    const struct report *crash; // of the first run
    bool watches_loads;         // to tell which store the crash has read, and not only which was last
    const char *run_folder;
    struct watched_crashes crashes;
};

// Its context is a struct watched_run. It watches each process of the program that crashed.
extern const struct trace_client history_client;
