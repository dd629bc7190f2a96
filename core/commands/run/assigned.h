#pragma once

#include "core/base/arena.h"

// The variables that were set on our own command line, before `faultline` or inside the command, with a colon between
// two. NULL for none.
const char *assigned_names(struct arena *arena, char **command);
