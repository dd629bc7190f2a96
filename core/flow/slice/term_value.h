// The number that a term stands for, from what the registers and memory still hold.
#pragma once

#include "core/flow/slice/term.h"

struct valuation {
    struct activation *activation;
    // A term that does not dominate this node may have run again since, so nothing that is held now speaks for it.
    size_t valid_at;
    // Takes memory outside the frame to be unchanged since it was loaded. That is good enough to raise a doubt.
    bool trusts_memory;
    // A term whose low bytes are taken as given; may be NULL.
    struct term *given;
    uint64_t given_value;
    unsigned given_size;
};

// The low `size` bytes.
MUST_CHECK bool term_value(const struct valuation *valuation, struct term *term, unsigned size, uint64_t *value);
// The same for a term that the activation's own instruction can see, trusting memory.
MUST_CHECK bool term_present_value(struct activation *activation, struct term *term, unsigned size, uint64_t *value);

// The frame that called it, if its call provably led there, so that its arguments are this one's. Else NULL.
struct activation *activation_caller(struct activation *activation);
// What a caller had, of the value that an activation was entered with. It has no term if that is not known.
struct argument {
    struct activation *caller;
    struct term *term;
};

struct argument entry_argument(struct activation *activation, const struct term *entry);
// Where the call that it is in has led, trusting memory. 0 if that is not known.
uint64_t activation_call_target(struct activation *caller);
