// Cores in a folder of reports: NAME.core beside NAME.json, one for each cause.
//
// A report does not name its core, since either may be moved or deleted alone. Whoever prints it looks beside it.
#pragma once

#include "core/base/file.h"
#include "core/report/report.h"

#define CORE_ENDING ".core"

// The first note of such a core, which comes right after the ELF header. The paths of its files follow in the note,
// each ending in NUL. Users keep those files, so this is a released format.
#define CORE_NOTE_OWNER "FAULTLINE"
enum { CORE_NOTE_LABEL = 0x464c0001 };

struct core_label {
    uint64_t crash; // a hash, by which a report knows its own core
    uint64_t files; // one of their sizes and times
    // Of the culprit: the CFA of its physical frame, and how many of a debugger's frames lie from that one up to it.
    // With no CFA they are counted from the innermost.
    uint64_t frame_address;
    int64_t frames_up;
};

struct saved_core {
    const char *path;
    struct strings files; // the program, and then the libraries that the stack goes through
    struct core_label label;
};

// With no path yet, and without the culprit's frame.
struct saved_core saved_core_describe(const struct report *report);
// NULL unless it is one of ours and can be read.
struct saved_core *saved_core_read(struct arena *arena, const char *path);
// That of the report's cause, or NULL. It lasts as long as the report.
struct saved_core *cores_find(const char *folder, const struct report *report);
bool saved_core_is_of(const struct saved_core *core, const struct report *report);
// Whether one of its files has changed or gone since. A debugger needs the very builds.
bool saved_core_is_outdated(const struct saved_core *core);
// Opens it in gdb, at the culprit.
const char *saved_core_command(struct arena *arena, const struct saved_core *core);

// Writes a core into an empty file. Fails with errno set.
typedef bool core_writer(int descriptor, void *argument);

// For a writer: whether later reports would still fit beside so many more bytes. If not, errno is ENOSPC.
bool cores_have_room(int descriptor, uint64_t size);
// Has the core written, unless the cause has one that is not outdated. `report_file` may be NULL, or "" as from
// store_save. NULL on failure, which leaves no part of it, and the writer's errno as the error's code.
struct saved_core *cores_keep(const char *folder, const struct report *report, const char *report_file,
                              core_writer *writer, void *argument, struct error *error);
// One that was saved before any report of its cause takes the name of one now.
void saved_core_pair(struct saved_core *core, const struct report *report);
