// One look at a process that may hang, and whether what it saw is still so.
#pragma once

#include "config/settings.h"
#include "core/arch/architecture.h"
#include "core/base/error.h"
#include "core/commands/run/descendants.h"
#include "core/report/report.h"

struct look {
    char *json; // its report, from malloc; NULL if there is none
    bool is_deadlock, has_test;
    bool is_in_users_code; // rather than a system program, or a pool's worker that has no work
    bool merely_waits;     // perhaps for its children

    // Of the thread that the report leads with.
    int tid;
    struct waiting_call place;
    uint64_t write_count;
    int times_seen_running;
};

MUST_CHECK bool look_take(const struct settings *settings, const struct descendant *process, struct look *look,
                          struct error *error);
// Drops its report if that thread has gone on to other work. Call it several times a second.
void look_check(struct look *look);
void look_drop(struct look *look);
// NULL if it has none.
struct report *look_report(struct arena *arena, const struct look *look);
