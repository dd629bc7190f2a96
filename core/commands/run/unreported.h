// What can be said of a death that has left no report.
#pragma once

#include "config/settings.h"
#include "core/commands/run/ledger.h"
#include "core/report/report.h"

struct death_scene {
    struct arena *arena; // the report's
    const struct settings *settings;
    char **command; // the whole run's
};

// For a crash signal.
struct report *unreported_crash(struct death_scene scene, const struct death *death);
// For a NOTICE_LOST, or a NOTICE_REPORT whose report is unreadable.
struct report *unreported_loss(struct death_scene scene, const struct wire_notice *notice);
struct report *unreported_memory_kill(struct death_scene scene, const struct death *death);
// For an exit. NULL unless the loader's listing shows an error that ends so. A program whose listing has none is added
// to `sound`, which lives in `arena`, and is not listed again.
struct report *loader_failure(struct death_scene scene, const struct death *death, struct arena *arena,
                              struct strings *sound);

// "app", or "a child of sh".
const char *death_program(struct arena *arena, const struct death *death);
// Whether a death test of googletest's has waited for it.
bool death_is_expected(const struct death *death, const struct settings *settings);
// Whether it has run a program in which the shim sees no crash, so that one may hide behind a failing exit.
bool death_may_hide_crash(const struct death *death);
