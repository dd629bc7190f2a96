// Which of a frame's variables a report lists.
#pragma once

#include "core/flow/name/site.h"

enum { FRAME_VALUES_MAX = 32 };

// Those that the line names come first. It has no comments, and may be NULL.
struct variables variables_choose(const struct site *site, const char *line);
