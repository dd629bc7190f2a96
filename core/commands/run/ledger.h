// How the processes of a tree have died, and which of those deaths nothing accounts for.
#pragma once

#include "core/base/vector.h"
#include "preload/wire/notices.h"

// What a process was last seen to start.
struct start {
    int pid, parent;
    unsigned flags; // of its notice
    int64_t time_ns;
    bool has_died, has_exited_itself;
    const char *library_path, *folder; // NULL without the first
    size_t size;
    char text[]; // the path, and then the arguments
};

enum killer { KILLER_UNKNOWN, KILLER_ITSELF, KILLER_IN_TREE };

struct death {
    int pid, parent, status; // the pid is 0 if it is unknown
    unsigned flags;          // of its notice
    int64_t time_ns, noted_ns;
    uint64_t peak_kib;
    const char *parent_name;   // NULL if we have reaped it
    const struct start *start; // NULL if it is not known to have started a program
    // Where the parent called for it, or NULL and 0.
    const char *reaper_module;
    uint64_t reaper_offset;
    enum killer killer; // of a SIGKILL
    int64_t killed_ns;  // when it was sent one by its own id, or 0
};

struct ledger;

// It is freed with the arena.
struct ledger *ledger_create(struct arena *arena);
// Takes those about starts, deaths, kills and what accounts for a death, and ignores any other.
void ledger_note(struct ledger *ledger, const struct wire_notice *notice);
// Visits each death that was noted before `before_ns`, and has no report or explanation. Notices come through several
// channels, so all that were sent by then must have been noted.
void ledger_settle(struct ledger *ledger, int64_t before_ns, void (*visit)(const struct death *, void *),
                   void *argument);
