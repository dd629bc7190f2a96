// libunwind's remote interface over a target. Its own ptrace and core accessors fail on lld, mold and kernel cores.
#pragma once

#include "core/stack/shortcut.h"
#include "core/stack/step.h"

struct unwinder;

struct unwinder *unwinder_create(struct space *space);
// By the rules for `address`. Sets `shortcut` if the step can be repeated without them.
enum step_result unwinder_step(struct unwinder *unwinder, const struct registers *frame, uint64_t address,
                               struct registers *caller, struct shortcut **shortcut);
bool unwinder_function_range(struct unwinder *unwinder, uint64_t address, uint64_t *start, uint64_t *end);
uint64_t unwinder_exception_table(struct unwinder *unwinder, uint64_t address);
