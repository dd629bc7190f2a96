// One of the report's frames as code and variables, for the passes that look inside it.
#pragma once

#include "core/flow/graph/activation.h"
#include "core/value/value.h"

struct site {
    struct examination *examination;
    const struct frame *frame;
    const struct place *place;
    struct machine machine;
    struct activation *activation; // NULL if its instruction was not decoded
};

// `index` is among the crashed thread's frames. Fails if that is no live frame with DWARF.
MUST_CHECK bool site_open(struct examination *examination, int index, struct site *site);
// The same, but a large function is not decoded where it is only the culprit's caller.
MUST_CHECK bool site_open_cheaply(struct examination *examination, int index, struct site *site);
