// A tracer's client that holds threads at their accesses to a few words. That makes a race likely, and proves it when
// a second thread arrives meanwhile: neither has run an instruction since its access, so nothing orders the two.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"
#include "core/trace/tracer.h"

// Each takes two watchpoints, to tell a store from a load.
enum { PROVED_WORDS_MAX = WATCHPOINT_COUNT / 2 };

struct holding_run {
    uint64_t schedule;
    const struct settings *settings;
    // With none, the schedule picks words among each program's globals, and nothing is proved.
    const struct report *crash;
    struct contested_word words[PROVED_WORDS_MAX];
    struct origin *race[2]; // in the crash's arena, once it is proved
};

// Its context is a struct holding_run.
extern const struct trace_client holding_client;
