// Where a small function's code can lead, and what it calls on the way. It needs only the module's file.
#pragma once

#include "core/debuginfo/places.h"

// What a function that is called does, as far as its name tells.
enum call_sort {
    CALL_UNKNOWN,
    CALL_NEUTRAL,   // builds a text or an exception
    CALL_OUTPUT,    // prints or logs
    CALL_WORK,      // takes input, or runs a program
    CALL_MAY_END,   // raise and error, which return or not by their arguments
    CALL_ENDS,      // never returns
    CALL_SAFEGUARD, // the compiler's own check has failed
};

struct ways_out {
    bool may_return; // also if the code could not be followed
    bool has_loop, may_exit_with_success;
    bool has_other_ending; // than `stop`, or a copy that an optimiser has made of it
    bool has_like_failure; // two lines call what `stop` calls, or exit; an abort beside an exit is no such pair
    bool stop_throws, stop_asserts;
    bool stop_is_bare;        // it ends the program, and can be told no message
    unsigned calls;           // a bit for each call_sort on the way
    enum call_sort stop_sort; // CALL_ENDS for a trap
};

// Of a function, or of an inlined call, whose code is `parts`. `stop` is an instruction in it, and with `ends_at_stop`
// nothing is taken to follow that.
struct ways_out ways_out_find(struct module *module, const struct code_ranges *parts, bool is_inlined, uint64_t stop,
                              bool ends_at_stop);
