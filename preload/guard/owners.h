// Under `why`: which blocks an address has been given to.
#pragma once

#include "preload/wire/guard.h"

// For the site's latest block.
void owner_add(struct wire_guard *guard, uint64_t address, uint16_t site);
