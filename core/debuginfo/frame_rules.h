// Unwinding with libdw: by .debug_frame, which libunwind does not read on x86-64, and by .eh_frame where it cannot.
#pragma once

#include "core/debuginfo/location.h"

// Where a frame has saved its caller's registers; 0 for one that it has not.
struct saved_places {
    uint64_t addresses[REGISTER_COUNT];
    bool is_irregular; // some are had in another way
};

enum rules_result { RULES_MISSING, RULES_FOLLOWED, RULES_END_STACK };

bool module_has_debug_frame(struct module *module);
MUST_CHECK bool module_debug_frame_open(struct module *module);
// Whether they give the function no frame at this address, and have given it none since `start`.
MUST_CHECK bool frame_rules_are_as_on_entry(struct module *module, uint64_t address, uint64_t *start);
// .debug_frame is used only once it is open.
enum rules_result frame_rules_step(const struct machine *machine, struct registers *caller,
                                   struct saved_places *places);
