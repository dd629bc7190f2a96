// One look at a target, which fills one report. What a pass cannot find is simply missing from it.
#pragma once

#include "core/privacy/secrets.h"
#include "core/stack/resolve.h"
#include "core/stack/stack.h"

struct examination {
    struct arena *arena; // the report's
    struct report *report;
    const struct settings *settings;
    struct target *target;
    struct space *space;
    struct stepper *stepper;
    struct line_policy policy;
    bool hides_names; // scopes, contexts and names of origins are memory contents too
    struct secrets secrets;
    struct strings *environment;           // once read
    struct stack stack;                    // of the thread that the report is about
    struct table activations;              // by depth, plus one
    const struct interpreter *interpreter; // NULL unless the target has one that can be read
    void *interpreter_state;
    struct watched_word word;        // its size is 0 if there is none
    uint64_t fate, exception;        // of a wire_error
    const struct chain *value_chain; // of the bad value, or NULL
    bool is_for_why;
    uint64_t located_word;     // the address that `why` has seen the bad value loaded from, or 0
    uint64_t fault_source;     // where the bad pointer was loaded from, or 0
    bool is_source_pointed_to; // that address is a pointer and no more than a small offset
    uint64_t source_offset;
};
