// What the faulting instruction did, and what lies at the address.
#pragma once

#include "core/stack/examination.h"

void examine_fault(struct examination *examination);
// Whether the instruction at these registers' program counter can be what gave this fault.
bool fault_fits_instruction(struct examination *examination, const siginfo_t *fault, const struct registers *registers);
// After a return through the link register: where on the stack that was loaded from, or 0.
uint64_t fault_link_slot(struct target *target, const struct registers *registers);
