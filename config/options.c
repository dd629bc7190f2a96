#include "config/options.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>

#define AT(member) offsetof(struct settings, member)

enum {
    FOR_TARGETS = FOR_RUN | FOR_CORE | FOR_ATTACH | FOR_CONFIG,
    FOR_PRODUCERS = FOR_TARGETS | FOR_ANNOTATE,
    FOR_REPORTS = FOR_PRODUCERS | FOR_SHOW | FOR_TRIAGE,
    FOR_ALL = FOR_REPORTS | FOR_DOCTOR | FOR_EXPORT,
};

// clang-format off
const struct option_spec option_specs[] = {
    {"config", "FILE", OPTION_PATH, AT(config), NULL, FOR_ALL, 0,
     "read this config file after the usual ones"},
    {"report-dir", "DIR", OPTION_PATH, AT(report_dir), NULL, FOR_PRODUCERS | FOR_DOCTOR, 0,
     "save each report there as a JSON file"},
    {"max-reports", "N", OPTION_NUMBER, AT(max_reports), "100", FOR_PRODUCERS, 0,
     "reports kept per cause in a folder; more are only counted"},
    {"release", "NAME", OPTION_TEXT, AT(release), NULL, FOR_PRODUCERS, PROJECT_MAY_SET,
     "the program's version, for its reports"},
    {"environment", "NAME", OPTION_TEXT, AT(environment), NULL, FOR_PRODUCERS, PROJECT_MAY_SET,
     "where it runs, such as production, for its reports"},
    {"host", "NAME", OPTION_TEXT, AT(host), NULL, FOR_PRODUCERS, 0,
     "the machine that it runs on, if not this one or if a core or log does not say"},
    {"tag", "KEY=VALUE", OPTION_TAGS, AT(tags), NULL, FOR_PRODUCERS, PROJECT_MAY_SET,
     "a label for its reports"},
    {"user", "PATH", OPTION_PATH_RULE, 0, NULL, FOR_ALL, PROJECT_MAY_SET | USER_RULE,
     "a path prefix or glob of your own code"},
    {"framework", "PATH", OPTION_PATH_RULE, 0, NULL, FOR_ALL, PROJECT_MAY_SET,
     "a path prefix or glob of code to hide"},
    {"framework-folder", "NAME", OPTION_NAME_RULE, RULE_FOLDER, NULL, FOR_ALL, PROJECT_MAY_SET,
     "hide code in folders of this name, wherever they are"},
    {"user-function", "GLOB", OPTION_NAME_RULE, RULE_FUNCTION, NULL, FOR_ALL, PROJECT_MAY_SET | USER_RULE,
     "functions that are your own"},
    {"framework-function", "GLOB", OPTION_NAME_RULE, RULE_FUNCTION, NULL, FOR_ALL, PROJECT_MAY_SET,
     "functions to hide"},
    {"framework-symbol", "GLOB", OPTION_NAME_RULE, RULE_SYMBOL, NULL, FOR_ALL, PROJECT_MAY_SET,
     "functions to hide when they have no debug info"},
    {"map-path", "FROM=TO", OPTION_MAPPING, 0, NULL, FOR_ALL, PROJECT_MAY_SET,
     "sources built under FROM are now under TO"},
    {"source-map", "FILE", OPTION_PATHS, AT(source_maps), NULL, FOR_REPORTS, PROJECT_MAY_SET,
     "a Source Map v3 file for generated code"},
    {"frames", "user|all", OPTION_CHOICE, AT(frames), "user", FOR_REPORTS, PROJECT_MAY_SET,
     "which frames to print"},
    {"context", "N", OPTION_NUMBER, AT(context), "2", FOR_REPORTS, PROJECT_MAY_SET,
     "source lines either side of the culprit"},
    {"values", "on|off", OPTION_SWITCH, AT(values), "on", FOR_TARGETS, PROJECT_MAY_SET,
     "record the arguments and locals of your frames"},
    {"secret", "WORD", OPTION_TEXTS, AT(secrets), NULL, FOR_TARGETS, PROJECT_MAY_SET,
     "mask what has this word in its name; none turns masking off"},
    {"color", "auto|always|never", OPTION_CHOICE, AT(color), "auto", FOR_REPORTS, PROJECT_MAY_SET,
     "when to use colour"},
    {"disable", NULL, OPTION_SWITCH, AT(disable), "off", FOR_RUN | FOR_CONFIG, 0,
     "turn Faultline off"},
    {"errors", NULL, OPTION_SWITCH, AT(errors), "off", FOR_RUN | FOR_CONFIG, 0,
     "also report perror, err, failing exits and their kin"},
    {"max-errors", "N", OPTION_NUMBER, AT(max_errors), "20", FOR_RUN | FOR_CONFIG, 0,
     "error sites reported per process"},
    {"heap", NULL, OPTION_SWITCH, AT(heap), "off", FOR_RUN | FOR_CONFIG, 0,
     "record where blocks are allocated and freed"},
    {"guard", NULL, OPTION_SWITCH, AT(guard), "off", FOR_RUN | FOR_CONFIG, 0,
     "stop at the first use after free, overflow or bad free of a heap block"},
    {"save-core", NULL, OPTION_SWITCH, AT(save_core), "off", FOR_RUN | FOR_CONFIG, 0,
     "save a small core of each cause beside its report, for gdb"},
    {"tries", "N", OPTION_NUMBER, AT(tries), "1", FOR_WHY | FOR_CONFIG, 0,
     "run a command that does not crash up to this many times, with other schedules of its threads"},
    {"schedule", "N", OPTION_NUMBER, AT(schedule), "0", FOR_WHY | FOR_CONFIG, 0,
     "delay threads in the way that --tries has given this number"},
    {"deadline", "SECONDS", OPTION_SECONDS, AT(deadline), "10", FOR_REPORTS | FOR_EXPORT, 0,
     "time allowed for one report, or for one debuginfod download"},
    {"hang-after", "SECONDS", OPTION_SECONDS, AT(hang_after), NULL, FOR_RUN | FOR_CONFIG, 0,
     "take the stacks of processes this old, and report those that are then killed"},
    {"timeout", "SECONDS", OPTION_SECONDS, AT(timeout), NULL, FOR_RUN | FOR_CONFIG, 0,
     "report what still runs after this long, then end it all"},
    {"fail-on-crash", NULL, OPTION_SWITCH, AT(fail_on_crash), "off", FOR_RUN | FOR_CONFIG, 0,
     "exit 1 on a new cause even if the command succeeded"},
    {"expect", "GLOB", OPTION_TEXTS, AT(expectations), NULL, FOR_RUN | FOR_TRIAGE | FOR_CONFIG, PROJECT_MAY_SET,
     "deaths in a test, program or function of this name are no causes"},
    {"known", "FILE", OPTION_PATH, AT(known), NULL, FOR_RUN | FOR_TRIAGE | FOR_CONFIG, 0,
     "a list of accepted fingerprints"},
    {"write-known", "FILE", OPTION_PATH, AT(write_known), NULL, FOR_TRIAGE, FLAG_ONLY,
     "add every cause found to this list"},
    {"format", "text|json|junit|sarif|github|markdown|html", OPTION_CHOICE, AT(format), "text", FOR_REPORTS & ~FOR_ANNOTATE, 0,
     "the form of the result"},
    {"output", "FILE", OPTION_PATH, AT(output), NULL, FOR_REPORTS, 0,
     "write the result to this file"},
    {"format", "sentry|otlp", OPTION_CHOICE, AT(export_format), NULL, FOR_EXPORT, FLAG_ONLY,
     "the service that the files are for"},
    {"output", "DIR", OPTION_PATH, AT(export_dir), NULL, FOR_EXPORT, FLAG_ONLY,
     "write the files into this folder"},
    {"program-text", NULL, OPTION_SWITCH, AT(program_text), NULL, FOR_EXPORT, FLAG_ONLY,
     "include the program's arguments and strings, masked as in the report"},
    {"debug-dir", "DIR", OPTION_PATHS, AT(debug_dirs), NULL, FOR_ALL, 0,
     "look here for debug files and unstripped binaries"},
    {"debuginfod", "URL", OPTION_TEXT, AT(debuginfod), NULL, FOR_ALL & ~FOR_RUN & ~FOR_DOCTOR, 0,
     "ask this server for missing debug info"},
    {"binary", "FILE", OPTION_PATHS, AT(binaries), NULL, FOR_ANNOTATE, FLAG_ONLY,
     "a program or library that the log speaks of"},
    {"sysroot", "DIR", OPTION_PATH, AT(sysroot), NULL, FOR_CORE | FOR_ANNOTATE | FOR_CONFIG, 0,
     "the root folder of the machine or container that crashed"},
    {"explain", "PATH", OPTION_PATH, AT(explain), NULL, FOR_CONFIG, FLAG_ONLY,
     "say which rule decides this path"},
    {"preload", NULL, OPTION_SWITCH, AT(preload), NULL, FOR_CONFIG, FLAG_ONLY,
     "print the LD_PRELOAD that these settings call for; as root, also make report-dir"},
};
// clang-format on

const size_t option_count = COUNT_OF(option_specs);

const struct option_spec *option_find(const char *name)
{
    for (size_t i = 0; i < option_count; i++)
        if (strcmp(option_specs[i].name, name) == 0)
            return &option_specs[i];
    return NULL;
}

const char *option_nearest(const char *name)
{
    const char *names[COUNT_OF(option_specs)];
    for (size_t i = 0; i < option_count; i++)
        names[i] = option_specs[i].name;
    return text_nearest(name, names, option_count);
}

bool option_is_repeatable(const struct option_spec *option)
{
    return option->type >= OPTION_TEXTS;
}

const char *option_variable(struct arena *arena, const struct option_spec *option)
{
    char *name = arena_printf(arena, "FAULTLINE_%s", option->name);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    return name;
}
