// Ties a program's giving up to a call that has failed.
#pragma once

#include "core/flow/slice/term_value.h"

// The node of the call whose result the last branch before the frame's instruction has tested, if it is of one of these
// functions. Else NO_NODE.
size_t deciding_call(struct activation *activation, const char *functions);
