// Whose code a frame is.
#pragma once

#include "config/settings.h"

// Any part may be NULL.
struct code_identity {
    const char *file, *module, *function;
    bool is_interpreter;
};

// The rule that decides, or NULL if none matches, and then the code is the user's.
// `extra_paths` are framework prefixes that the program added while it ran; it may be NULL.
const struct rule *rules_decide(const struct settings *settings, const struct code_identity *code,
                                const struct strings *extra_paths);
// Whose code a source file is and by which rule, as a sentence. Not yet made printable.
const char *rules_explain(const struct settings *settings, const char *path);
// Whether the rule hides the module only for lying where people also install what they have built themselves.
bool rule_may_hide_plugin(const struct rule *rule, const char *module);
// Whether a frame in this module could be shown, so that its DWARF is worth opening. Takes a struct settings.
bool rules_want_lines(const void *settings, const char *module);
// libc, the loader, a language runtime or Faultline itself.
bool module_is_runtime(const char *module);
