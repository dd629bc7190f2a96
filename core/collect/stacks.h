// Stacks of a target as report frames.
#pragma once

#include "core/collect/collect.h"

struct frames frames_from_raw(struct collector *collector, const struct raw_frames *raw);
// From the address of a wire_stack.
struct frames frames_from_record(struct collector *collector, uint64_t stack);
// Adds an origin, unless the stack is empty.
struct origin *origin_from_record(struct collector *collector, const char *role, uint64_t stack);
