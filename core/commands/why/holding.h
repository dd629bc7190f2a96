// A tracer's client that holds threads at their accesses to a few words. That makes a race likely, and proves it when
// a second thread arrives meanwhile: neither has run an instruction since its access, so nothing orders the two.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"
#include "core/trace/tracer.h"

struct holding_run {
    uint64_t schedule;
    const struct settings *settings;
    // With none, the schedule picks globals or instructions of each program, and nothing is proved.
    const struct report *crash;
    struct contested_word word; // only one, since a thread that is held at another could not arrive
    struct origin *race[2];     // in the crash's arena, once it is proved
};

// Its context is a struct holding_run.
extern const struct trace_client holding_client;
