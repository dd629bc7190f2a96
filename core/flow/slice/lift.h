// From instructions and their operands to terms.
#pragma once

#include "core/flow/slice/term.h"

struct term *term_create(struct activation *activation, struct term term);
struct term *term_constant(struct activation *activation, size_t node, uint64_t number);
// What the instruction at a node leaves in a cell that it writes.
struct term *instruction_lift(struct activation *activation, size_t node, struct cell cell);
// The value of one of a node's operands, or the address of one in memory.
struct term *operand_lift(struct activation *activation, size_t node, const struct operand *operand);
struct term *operand_address_lift(struct activation *activation, size_t node, const struct operand *operand);
// Whether a memory operand is a fixed slot of the frame.
MUST_CHECK bool operand_slot(const struct activation *activation, size_t node, const struct operand *operand,
                             uint64_t *address);
