#pragma once

#include "core/flow/name/site.h"

// The locals and globals that the machine code of the frame's line reads, writes or takes the address of.
struct variables line_used_variables(const struct site *site);
