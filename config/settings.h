// The settings in force, gathered from the defaults, config files, variables and flags.
#pragma once

#include "core/base/table.h"
#include "core/base/vector.h"

enum rule_type {
    RULE_PREFIX,
    RULE_GLOB,
    RULE_FOLDER,   // a prefix that ends in these components, wherever they are
    RULE_FUNCTION, // a glob over function names
    RULE_SYMBOL,   // the same, for frames without a source file
};

struct rule {
    enum rule_type type;
    bool user, built_in;
    const char *pattern;
    const char *real_pattern; // a prefix with its symbolic links resolved
    const char *source;       // where it was set
};

struct path_mapping {
    const char *from, *to;
};

struct hint {
    const char *name, *say, *source;
    struct strings facts, functions, exceptions, when; // all must hold
};

// As it was given, with its path made absolute.
struct assignment {
    const struct option_spec *option;
    const char *value, *source;
};

enum frames_choice { FRAMES_USER, FRAMES_ALL };
enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };
enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_JUNIT, FORMAT_SARIF, FORMAT_GITHUB, FORMAT_MARKDOWN, FORMAT_HTML };
enum export_format { EXPORT_UNCHOSEN = -1, EXPORT_SENTRY, EXPORT_OTLP };

struct settings {
    struct arena *arena;
    const char *start_directory;

    struct rules VECTOR_OF(struct rule) rules;
    struct path_mappings VECTOR_OF(struct path_mapping) paths;
    struct hints VECTOR_OF(struct hint) hints;
    struct strings secrets, source_maps, expectations, debug_dirs, binaries;
    struct strings tags; // KEY=VALUE; of those with one key, the last counts
    const char *release, *environment, *host;
    const char *export_dir;
    int export_format;
    const char *report_dir, *config, *output, *known, *write_known, *sysroot, *debuginfod, *explain;
    int frames, color, format, context, max_reports, max_errors, tries, schedule;
    double deadline, hang_after, timeout;
    bool values, disable, errors, heap, guard, save_core, fail_on_crash, preload, program_text;

    struct assignments VECTOR_OF(struct assignment) assignments;
    size_t first_override;        // the first assignment that comes from a variable or a flag
    struct strings files;         // the config files that were read
    struct strings problems;      // each mistake, which was then skipped
    struct strings flag_problems; // the same for flags
    struct table listed;          // for a text in one of these lists: its position, plus one
};

struct settings_request {
    const char *start_directory, *executable; // either may be NULL
    const struct assignments *flags;
    bool is_secure; // only the defaults and /etc count
};

struct settings *settings_load(struct arena *arena, const struct settings_request *request);
// A core needs a report to lie beside. So with no report-dir, `save-core` makes the user's private folder that.
void settings_find_core_folder(struct settings *settings);
// Whether to use colour on a stream that is, or is not, a terminal.
bool settings_want_color(const struct settings *settings, bool is_terminal);
