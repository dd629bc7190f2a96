// Whether a string is the program's own, rather than something that it was given.
#pragma once

#include "core/debuginfo/space.h"
#include "core/value/value.h"

bool address_is_among_constants(const struct target *target, uint64_t address);
// Either it lies among a module's constants, or it is a copy of one of the program's or of `module`, which may be NULL.
bool string_is_literal(struct space *space, const struct module *module, const struct value *first, const char *text);
