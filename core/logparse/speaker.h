// Which process a line is from, by the prefix that launchers such as mpirun, srun and torchrun give it.
#pragma once

#include <stdbool.h>

enum { SPEAKER_MAX = 96 };

struct speaker {
    char name[SPEAKER_MAX]; // empty if the line has no such prefix
    bool is_bare_number;    // "3: " or "[3] ", which is how some programs number their frames too
    const char *text;       // what follows the prefix
};

struct speaker speaker_of(const char *line);
// Open MPI writes a prefix and its frame apart, so another process's line may start in between. Returns where, or NULL.
const char *speaker_change_find(const char *line);
