#include "core/cli/help.h"

#include "config/options.h"
#include "core/base/text.h"
#include "preload/wire/embed.h"

enum { FLAG_COLUMN = 28 };

EMBED_TEXT(command_page, "docs/man/faultline.1.in");
EMBED_TEXT(config_page, "docs/man/faultline.conf.5.in");

#define FOR_EACH_OPTION(option)                                                                                        \
    for (const struct option_spec *option = option_specs; (option) < option_specs + option_count; (option)++)
#define FOR_EACH_COMMAND(entry)                                                                                        \
    for (const struct command *entry = commands; (entry) < commands + command_count; (entry)++)

static const char *option_description(struct arena *arena, const struct option_spec *option)
{
    if (option_is_repeatable(option))
        return arena_printf(arena, "%s (repeatable)", option->help);
    return option->fallback && option->argument
               ? arena_printf(arena, "%s (default: %s)", option->help, option->fallback)
               : option->help;
}

void help_print(FILE *stream, const struct command *command)
{
    SCOPED_ARENA(arena);
    if (!command) {
        fputs("Usage: faultline COMMAND [OPTION...] [ARGUMENT...]\n       faultline ./program ARG...   (short for "
              "run)\n\n"
              "Turns a crash into a short report that leads with your own line.\n\nCommands:\n",
              stream);
        FOR_EACH_COMMAND (entry)
            fprintf(stream, "  %-10s%s\n", entry->name, entry->summary);
        fputs("\nExamples:\n  faultline ./server --port 8080\n  faultline run --errors --hang-after 60 -- ctest\n\n"
              "`faultline COMMAND --help` lists a command's options, and `faultline --version` gives the version.\n",
              stream);
        return;
    }
    fprintf(stream, "Usage: faultline %s [OPTION...] %s\n\n%c%s.\n\nOptions:\n", command->name, command->operands,
            command->summary[0] - 'a' + 'A', command->summary + 1);
    FOR_EACH_OPTION (option) {
        const char *flag = arena_printf(arena, "--%s %s", option->name, option->argument ? option->argument : "");
        if (option->commands & command->bit)
            fprintf(stream, "  %-*s%s%s\n", FLAG_COLUMN, flag,
                    text_width(flag) < FLAG_COLUMN ? "" : arena_printf(arena, "\n  %*s", FLAG_COLUMN, ""),
                    option_description(arena, option));
    }
    fprintf(stream, "\nExamples:\n  %s\n", text_replace(arena, command->examples, "\n", "\n  "));
}

static const char *roff(struct arena *arena, const char *text)
{
    return text_replace(arena, text, "-", "\\-");
}

static void page_generate(struct arena *arena, const char *page, bool is_for_config)
{
    struct strings sections = {0}, entries = {0};
    FOR_EACH_COMMAND (command)
        VECTOR_PUSH(arena, &sections,
                    arena_printf(arena, ".TP\n\\fB%s\\fR %s\n%s\n.IP\n.EX\n%s\n.EE", command->name,
                                 roff(arena, command->operands), command->summary, roff(arena, command->examples)));
    FOR_EACH_OPTION (option) {
        struct strings users = {0};
        FOR_EACH_COMMAND (command)
            if (option->commands & command->bit)
                VECTOR_PUSH(arena, &users, command->name);
        const char *name = roff(arena, option->name), *description = roff(arena, option_description(arena, option));
        if (!is_for_config)
            VECTOR_PUSH(arena, &entries,
                        arena_printf(arena, ".TP\n\\fB\\-\\-%s\\fR \\fI%s\\fR\n%s. For %s.", name,
                                     option->argument ? option->argument : "", description,
                                     strings_join(arena, &users, ", ")));
        else if (!(option->traits & FLAG_ONLY) && !text_equal(option->name, "config"))
            VECTOR_PUSH(arena, &entries,
                        arena_printf(
                            arena, ".TP\n\\fB%s\\fR = \\fI%s\\fR\n%s. Variable: %s.%s", name,
                            option->argument ? option->argument : "on|off", description, option_variable(arena, option),
                            option->traits & PROJECT_MAY_SET ? "" : " Ignored in a file found by searching upward."));
    }
    page = text_replace(arena, page, "@VERSION@", FAULTLINE_VERSION);
    page = text_replace(arena, page, "@COMMANDS@", strings_join(arena, &sections, "\n"));
    fputs(text_replace(arena, page, "@OPTIONS@", strings_join(arena, &entries, "\n")), stdout);
}

static const char *option_choices(struct arena *arena, const struct option_spec *option)
{
    return text_contains(option->argument, "|") ? text_replace(arena, option->argument, "|", " ") : NULL;
}

static void bash_generate(struct arena *arena)
{
    puts("# shellcheck shell=bash\n_faultline() {\n    local words=''\n    case "
         "${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]} in");
    FOR_EACH_OPTION (option)
        if (option_choices(arena, option) && option->commands == FOR_EXPORT)
            printf("    export:--%s) words='%s' ;;\n", option->name, option_choices(arena, option));
    FOR_EACH_OPTION (option)
        if (option_choices(arena, option) && option->commands != FOR_EXPORT)
            printf("    *:--%s) words='%s' ;;\n", option->name, option_choices(arena, option));
    puts("    esac\n    if ((COMP_CWORD == 1)); then\n        words='--help --version'");
    FOR_EACH_COMMAND (command)
        printf("        words+=' %s'\n", command->name);
    puts("    elif [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    FOR_EACH_COMMAND (command) {
        printf("        %s) words='--help", command->name);
        FOR_EACH_OPTION (option)
            if (option->commands & command->bit)
                printf(" --%s", option->name);
        puts("' ;;");
    }
    puts("        esac\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
         "\"${COMP_WORDS[COMP_CWORD]}\")\n}\n"
         "complete -o default -F _faultline faultline");
}

static void zsh_generate(struct arena *arena)
{
    puts("#compdef faultline\nif ((CURRENT == 2)); then\n    local -a subcommands=(");
    FOR_EACH_COMMAND (command)
        printf("        \"%s:%s\"\n", command->name, command->summary);
    puts("    )\n    _describe command subcommands || _files\n    return\nfi\nshift words\n((CURRENT--))\ncase "
         "$words[1] in");
    FOR_EACH_COMMAND (command) {
        printf("%s) _arguments -S \\\n", command->name);
        FOR_EACH_OPTION (option) {
            if (!(option->commands & command->bit))
                continue;
            const char *choices = option_choices(arena, option);
            const char *action = choices ? arena_printf(arena, "(%s)", choices)
                                         : (text_among(option->argument, "FILE DIR PATH") ? "_files" : " ");
            printf("    \"%s--%s%s[%s]%s%s\" \\\n", option_is_repeatable(option) ? "*" : "", option->name,
                   option->argument ? "=" : "", option->help, option->argument ? ":value:" : "",
                   option->argument ? action : "");
        }
        printf("    \"--help[list the options]\" \"%s\" ;;\n",
               command->bit & FOR_RUN ? "*::command:_normal" : "*:file:_files");
    }
    puts("*) _files ;;\nesac");
}

bool help_generate(const char *what)
{
    SCOPED_ARENA(arena);
    if (text_among(what, "man1 man5"))
        page_generate(arena, text_equal(what, "man1") ? command_page : config_page, text_equal(what, "man5"));
    else if (text_equal(what, "bash"))
        bash_generate(arena);
    else if (text_equal(what, "zsh"))
        zsh_generate(arena);
    return text_among(what, "man1 man5 bash zsh");
}
