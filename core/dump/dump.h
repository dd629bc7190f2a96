// Saving a small core of a crashed process, once its report is made.
#pragma once

#include "core/report/cores.h"
#include "core/stack/examination.h"

struct dump_request {
    struct examination *examination;
    siginfo_t signal;                 // as the target had it before any pass
    const char *folder, *report_file; // see cores_keep
    int64_t due_ns;                   // when the whole report is. The core gets half of the time until then
};

// Whether the report is one that `save-core` is for.
bool dump_is_wanted(const struct report *report);
// Gives the report its `core`, or its `core_failure`.
void dump_save(struct dump_request request);
