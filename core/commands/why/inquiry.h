// What `why` knows of a crash so far, and how it runs the command again.
#pragma once

#include "core/commands/why/blind_spots.h"
#include "core/commands/why/input.h"
#include "core/trace/tracer.h"
#include "preload/wire/guard.h"

#include <signal.h>

struct rate {
    uint64_t schedule;
    int failures, runs;
};

struct inquiry {
    char **command;
    const struct settings *settings;
    struct input input;
    struct silence silence;
    sigset_t mask;
    const char *own_preload; // before ours was added, or NULL
    double start, seconds;   // that a later run may take
    int randomisation_error; // an errno, if it could not be turned off
    bool is_interrupted;

    // With `tries` or `schedule`, every run has delays.
    bool has_schedules, has_watchpoints, has_try_failed;
    uint64_t schedule; // that has made it fail
    int tries_made, tries_left, other_endings;
    struct rate rate;
    struct origin *race[2];
    bool is_race_tied;
    const char *race_obstacle;

    struct report *crash;        // the first run's, or that of a later one that crashed in the same way
    bool is_repeated;            // the latter, with the addresses that every further run will have
    bool has_history;            // the run that repeated it had
    const char *loss;            // why the last attempt to repeat it failed
    struct report *memory_error; // what a guarded run has found
    bool is_error_the_cause, is_answered;
};

struct rerun {
    const char *purpose; // NULL if it is not announced
    // 0 for a run with the first one's libraries. With no suspects, the guarded heap chooses its own blocks.
    enum wire_placement placement;
    const struct block_names *suspects; // from one with no count, its site is guarded from that very block on
    const struct trace_client *client;  // may be NULL
    void *context;
    const char **folder;          // is given the run's folder before it starts; may be NULL
    const uint64_t *schedule;     // NULL for the inquiry's
    const struct capture *output; // NULL to drop it
};

struct rerun_result {
    enum trace_result ending;
    int status; // of the command, if it has ended by itself
    bool is_stuck, was_held;
    struct report_list reports;
};

// The reports last as long as the arena.
struct rerun_result inquiry_run_once(struct inquiry *inquiry, struct arena *arena, const struct rerun *rerun);
// With schedules, it uses up some more tries if the crash does not come again.
struct rerun_result inquiry_rerun(struct inquiry *inquiry, struct arena *arena, const struct rerun *rerun);
// The same with no shim and no folder, for a tracer that sees every signal first.
enum trace_result inquiry_rerun_bare(struct inquiry *inquiry, const struct trace_client *client, void *context);
// For the later runs, by how long the one that has just ended took.
void inquiry_limit_time(struct inquiry *inquiry);
// Why a run that has not finished has not.
const char *rerun_failure_reason(enum trace_result result);
// Why none of the reports is of the same crash: NULL if one has its fingerprint.
const char *rerun_difference(const struct report *crash, const struct report_list *reports);
void descendants_kill(void);
