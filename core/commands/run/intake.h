// Turns what a process tree tells `run` into causes, while the command goes on.
#pragma once

#include "core/commands/gather.h"
#include "core/commands/run/ledger.h"
#include "core/commands/run/memory_kills.h"
#include "core/commands/run/run_folder.h"

struct watch;

// A process below the command that has died of a SIGKILL, and not by another's hand in the tree.
struct stray {
    int pid;
    const char *program;
    enum killer killer;
};

// One that is yet to be announced.
struct fresh_cause {
    struct cause *cause;
    double since;
};

struct intake {
    struct arena *arena;
    const struct settings *settings;
    char **command;
    struct causes *causes;
    struct run_folder folder;
    struct gathering gathering;
    struct ledger *ledger;
    struct memory_kills memory_kills;
    struct watch *watch;                         // or NULL
    const char *outer_folder, *outer_report_dir; // of a run that this one is a part of
    bool is_for_why;                             // which saves each cause's example itself, and runs the command again

    int command_pid;
    bool is_command_unaccounted; // it has died of a signal, and that is no cause
    enum killer commands_killer;
    bool has_hidden_failure; // see death_may_hide_crash; known only under `why`
    bool has_failed_to_save;
    struct strings listed_programs; // that the loader has been asked about
    struct VECTOR_OF(struct stray) strays;
    struct VECTOR_OF(struct fresh_cause) fresh_causes;
};

// Complains on failure.
MUST_CHECK bool intake_open(struct intake *intake);
// Takes what has come. Call it when the folder's urgent pipe or its socket is readable, and several times a second.
void intake_poll(struct intake *intake);
// For what `run` sees by itself.
void intake_note(struct intake *intake, const struct wire_notice *notice);
// Counts a report that `run` has made itself, and saves it unless that is done. NULL if it is expected.
struct cause *intake_add(struct intake *intake, struct report *report, bool is_saved);
// Prints a line about a report, unless its cause is known or standard error is blocked.
void intake_announce(struct intake *intake, struct report *report);
// Once the command has ended.
void intake_close(struct intake *intake);
