// Whether a slot of a frame has been given its value yet, by the function's machine code.
#pragma once

#include "core/flow/name/site.h"

enum initialisation {
    INITIALISED,   // every path from the function's entry has stored to it
    ADDRESS_TAKEN, // or has at least taken its address, and so may have had a callee store to it
    PERHAPS_INITIALISED,
    NOT_INITIALISED,
    DESTROYED, // every path has passed it to a destructor, and not touched it since
};

enum initialisation site_initialisation(const struct site *site, uint64_t address, uint64_t size);
// For an argument that the prologue is yet to store at `address`: where it is meanwhile.
struct location site_pending_store(const struct site *site, uint64_t address, uint64_t size);
