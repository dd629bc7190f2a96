// One of two accesses to a word that were seen at once.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"

struct racing_access {
    int tid; // ptrace has stopped it just past the instruction
    bool is_store;
};

// Its stack, its locks and the word's name. NULL unless it is sure not to be atomic.
struct origin *racing_access_describe(const struct report *crash, const struct settings *settings, int memory,
                                      const struct contested_word *word, struct racing_access access);
