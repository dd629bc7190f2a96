// The one table of options. Flags, variables, config keys, help, manual pages and completions all come from it.
#pragma once

#include "config/settings.h"

#include <stddef.h>

enum option_type {
    OPTION_SWITCH,
    OPTION_NUMBER,
    OPTION_SECONDS,
    OPTION_CHOICE,
    OPTION_TEXT,
    OPTION_PATH,
    // The rest may be repeated.
    OPTION_TEXTS,
    OPTION_PATHS,
    OPTION_PATH_RULE,
    OPTION_NAME_RULE,
    OPTION_MAPPING,
    OPTION_TAGS,
};

enum command_bit {
    FOR_RUN = 1,
    FOR_SHOW = 2,
    FOR_TRIAGE = 4,
    FOR_ANNOTATE = 8,
    FOR_CORE = 16,
    FOR_ATTACH = 32,
    FOR_CONFIG = 64,
    FOR_DOCTOR = 128,
    FOR_EXPORT = 256,
    FOR_WHY = 512, // which takes all of FOR_RUN too
};

enum option_trait {
    PROJECT_MAY_SET = 1, // allowed in a file found by searching upward
    FLAG_ONLY = 2,
    USER_RULE = 4,
};

struct option_spec {
    const char *name;
    const char *argument; // its name in help; for a choice, the words with '|' between. NULL for a bare flag.
    enum option_type type;
    size_t target; // offset in struct settings, or for a name rule its enum rule_type
    const char *fallback;
    unsigned commands, traits;
    const char *help;
};

extern const struct option_spec option_specs[];
extern const size_t option_count;

// `export` has a format and an output of its own, which come after the general ones.
const struct option_spec *option_find(const char *name);
const char *option_nearest(const char *name);
bool option_is_repeatable(const struct option_spec *option);
// FAULTLINE_REPORT_DIR for report-dir.
const char *option_variable(struct arena *arena, const struct option_spec *option);
// The length of the key that a KEY=VALUE starts with, or 0 if it has none.
size_t tag_key_length(const char *tag);
// Relative paths start at `folder`. A bad value becomes one of settings->problems, and changes nothing.
void option_assign(struct settings *settings, const struct option_spec *option, const char *value, const char *folder,
                   const char *source);
// The same, but returns the mistake, or NULL.
const char *option_try(struct settings *settings, const struct option_spec *option, const char *value,
                       const char *folder, const char *source);
PRINTF_LIKE(3) void settings_problem(struct settings *settings, const char *source, const char *format, ...);

#define SOURCE_BUILT_IN "built in"
