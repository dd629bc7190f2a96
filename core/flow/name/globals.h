#pragma once

#include "core/flow/name/descent.h"

// Descends into the global or thread-local variable that the descent's address lies in, if the unit describes it.
void global_descend(const struct descent *descent);
