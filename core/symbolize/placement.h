// Where a module was loaded, for logs that give only an address and a function's name for each frame.
#pragma once

#include "core/debuginfo/module.h"
#include "core/report/report.h"

// Whether a call instruction may end with the byte at `offset`.
bool module_has_call_ending_at(const struct module *module, uint64_t offset);
// Whether the function at `offset` has only other names.
bool module_contradicts_name(struct module *module, uint64_t offset, const char *function);
// Gives the module to the frames that lie in it, if exactly one place agrees best with their names. `logged_path` is
// the module that those frames name, or NULL.
bool frames_place_in(struct frames *frames, struct module *module, const char *logged_path);
