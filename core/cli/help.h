// Help, manual pages and completions, all from the tables of commands and options.
#pragma once

#include "core/commands/commands.h"

#include <stdio.h>

// NULL gives the overview.
void help_print(FILE *stream, const struct command *command);
// `what` is man1, man5, bash or zsh. For the build.
bool help_generate(const char *what);
