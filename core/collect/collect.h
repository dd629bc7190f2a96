// From a target to a report. Each step adds what it can; what it cannot find is simply missing.
#pragma once

#include "core/collect/resolve.h"
#include "core/unwind/stack.h"

struct collector {
    struct arena *arena; // the report's
    struct report *report;
    struct target *target;
    struct space *space;
    struct stepper *stepper;
    struct line_policy policy;
    const struct strings *secrets;
    bool hides_names;       // scopes, contexts and names of origins are memory contents too
    struct raw_stack stack; // of the thread that the report is about
    uint64_t fault_source;  // where the bad pointer was loaded from, or 0
};

// Starts the report with the process, the first thread's stack and the signal.
void collect_crash(struct collector *collector);
void collect_other_threads(struct collector *collector);
// What the faulting instruction and address show.
void collect_fault(struct collector *collector);
// The C++ exception being handled, and where it was thrown.
void collect_exception(struct collector *collector);
// Where the thread was created, the origin pushed on it, and the exclusions in force.
void collect_origins(struct collector *collector);
void collect_test(struct collector *collector);
// Which thread waits for which mutex, and who holds that.
void collect_locks(struct collector *collector);

// These need the culprit and its source.
void collect_expression(struct collector *collector);
void collect_values(struct collector *collector);
void collect_heap_history(struct collector *collector);
