// An optimiser replaces a loop's index with a cursor: a pointer or an offset that each round steps on.
#pragma once

#include "core/flow/name/bindings.h"

// Writes each cursor in the sum as its start plus the distance that it has gone. False if there is none.
bool cursors_replace(struct scope *scope, struct linear *sum);
