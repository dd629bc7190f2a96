// Why the loader cannot start a program, or cannot bind one of its calls.
#pragma once

#include "core/commands/loader/listing.h"

// Zeroed if nothing is wrong, or the loader cannot be asked.
struct seen_loader loader_examine(struct arena *arena, struct listing_request request);
