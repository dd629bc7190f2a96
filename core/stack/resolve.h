// From addresses to frames.
#pragma once

#include "core/debuginfo/places.h"
#include "core/report/report.h"

// Opening a module's DWARF can cost more than all the rest, so only modules that may be shown get lines.
struct line_policy {
    bool (*wants_lines)(const void *context, const char *module_path);
    const void *context;
    const char *stand_in; // a module that gets them regardless
};

bool policy_wants_lines(const struct line_policy *policy, const struct module *module);
// The places at an offset, as a step of this process's worker. NULL if that step is skipped.
const struct places *places_look_up(struct module *module, uint64_t offset);
// Says why the module has no lines, if there is a reason. `places` is what the lookup gave.
void places_explain(struct report *report, const struct module *module, const struct places *places);
// Appends the frames at physical->offset in `module`, inlined calls first. They inherit the rest of `physical`.
// Without `places` there is one, named by its symbol.
void frames_resolve(struct report *report, struct frames *frames, struct module *module, const struct places *places,
                    const struct frame *physical);
// Those of our own libraries, which stand between a call and the function that it names.
void frames_drop_hooks(struct frames *frames);
