// The commands. Each returns the exit status.
#pragma once

#include "config/settings.h"
#include "core/base/error.h"

enum { EXIT_NEW_CAUSE = 1, EXIT_USAGE = 2, EXIT_RUN_FAILED = 125 };

struct invocation {
    struct arena *arena;
    struct assignments flags;
    struct settings *settings;
    char **operands; // ends in NULL
    int operand_count;
};

struct command {
    const char *name, *operands, *summary, *examples;
    unsigned bit;
    int least_operands, most_operands;
    int (*run)(struct invocation *invocation);
};

extern const struct command commands[];
extern const size_t command_count;

int command_run(struct invocation *invocation);
int command_why(struct invocation *invocation);
int command_show(struct invocation *invocation);
int command_triage(struct invocation *invocation);
int command_export(struct invocation *invocation);
int command_annotate(struct invocation *invocation);
int command_core(struct invocation *invocation);
int command_attach(struct invocation *invocation);
int command_config(struct invocation *invocation);
int command_doctor(struct invocation *invocation);

// Prints the error, and returns EXIT_USAGE.
int command_refuse(const struct error *error);
