#include "config/options.h"
#include "core/base/error.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/cli/help.h"
#include "core/reporter/reporter.h"
#include "preload/wire/protocol.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FLAG_HELP = 'h', FIRST_OPTION = 256, KEEP_GOING = -1 };

static const struct command *command_find(const char *name)
{
    for (size_t i = 0; i < command_count; i++)
        if (text_equal(commands[i].name, name))
            return &commands[i];
    return NULL;
}

static int usage_status(const struct command *command)
{
    return command->bit & FOR_RUN ? EXIT_RUN_FAILED : EXIT_USAGE;
}

static void flag_complain(struct arena *arena, const struct command *command, const char *flag, bool lacks_value)
{
    const char *name = arena_strndup(arena, flag + strspn(flag, "-"), strcspn(flag + strspn(flag, "-"), "="));
    if (lacks_value)
        complain("%s needs a value", flag);
    else if (option_find(name))
        complain("--%s does not apply to %s; see faultline %s --help", name, command->name, command->name);
    else
        complain("unknown option %s; did you mean --%s?", flag, option_nearest(name));
}

// Returns an exit status, or KEEP_GOING.
static int flags_parse(const struct command *command, int count, char **words, struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    struct VECTOR_OF(struct option) known = {0};
    VECTOR_PUSH(arena, &known, {"help", no_argument, NULL, FLAG_HELP});
    for (size_t i = 0; i < option_count; i++)
        if (option_specs[i].commands & command->bit)
            VECTOR_PUSH(arena, &known,
                        {option_specs[i].name, option_specs[i].argument ? required_argument : optional_argument, NULL,
                         FIRST_OPTION + (int)i});
    VECTOR_PUSH(arena, &known, {0});
    // What follows the command of `run` is that command's own.
    for (int found;
         (found = getopt_long(count, words, command->bit & FOR_RUN ? "+:h" : ":h", known.items, NULL)) != -1;) {
        if (found == FLAG_HELP) {
            help_print(stdout, command);
            return 0;
        }
        if (found < FIRST_OPTION) {
            flag_complain(arena, command,
                          found == '?' && optopt ? arena_printf(arena, "-%c", optopt) : words[optind - 1],
                          found == ':');
            return usage_status(command);
        }
        const struct option_spec *option = &option_specs[found - FIRST_OPTION];
        VECTOR_PUSH(arena, &invocation->flags,
                    {option, optarg ? optarg : "on", arena_printf(arena, "--%s", option->name)});
    }
    invocation->operands = words + optind;
    invocation->operand_count = count - optind;
    if (invocation->operand_count >= command->least_operands && invocation->operand_count <= command->most_operands)
        return KEEP_GOING;
    complain("usage: faultline %s [OPTION...] %s", command->name, command->operands);
    return usage_status(command);
}

static int command_start(const struct command *command, int count, char **words)
{
    SCOPED_ARENA(arena);
    struct invocation invocation = {.arena = arena};
    int status = flags_parse(command, count, words, &invocation);
    if (status != KEEP_GOING)
        return status;
    invocation.settings =
        settings_load(arena, &(struct settings_request){path_current_directory(arena), NULL, &invocation.flags, false});
    // A mistake in a file is told and passed over; a wrong flag ends the call. The doctor lists mistakes itself.
    FOR_EACH (problem, &invocation.settings->problems)
        if (command->bit != FOR_DOCTOR && !invocation.settings->preload)
            complain("%s", *problem);
    FOR_EACH (problem, &invocation.settings->flag_problems)
        complain("%s", *problem);
    if (invocation.settings->flag_problems.count)
        return usage_status(command);
    if (command->bit != FOR_CONFIG && command->bit != FOR_DOCTOR)
        invocation.settings->problems.count = 0;
    return command->run(&invocation);
}

int main(int count, char **words)
{
    const char *first = count > 1 ? words[1] : NULL;
    if (text_equal(first, WIRE_REPORTER_COMMAND))
        return reporter_serve(STDIN_FILENO) ? 0 : EXIT_USAGE;
    if (text_equal(first, "generate") && count == 3)
        return help_generate(words[2]) ? 0 : EXIT_USAGE;
    if (text_equal(first, "--version"))
        return puts("faultline " FAULTLINE_VERSION) < 0;
    if (!first || text_among(first, "--help -h help")) {
        help_print(first ? stdout : stderr, count > 2 ? command_find(words[2]) : NULL);
        return first ? 0 : EXIT_USAGE;
    }
    if (command_find(first))
        return command_start(command_find(first), count - 1, words + 1);
    if (strchr(first, '/') || *first == '-')
        return command_start(command_find("run"), count, words);

    const char *names[16];
    for (size_t i = 0; i < command_count; i++)
        names[i] = commands[i].name;
    complain("unknown command '%s'; did you mean '%s'? To run a program of that name: faultline run %s", first,
             text_nearest(first, names, command_count), first);
    return EXIT_USAGE;
}
