// What the shim saves at load, because the program may change all of it before it crashes.
#pragma once

#include "preload/crash/line.h"
#include "preload/crash/sys.h"
#include "preload/wire/records.h"

enum { STARTUP_VARIABLES_MAX = 48 };

struct startup {
    bool enabled, secure, has_opt_in_library;
    bool may_not_remap; // by a seccomp filter
    int64_t deadline_ms;
    uint64_t stderr_device, stderr_inode;
    const char *library_path;
    const char *run_folder;                     // NULL unless `faultline run` is to be told things
    bool is_watched, is_under_why;              // for hangs; by `faultline why`
    char *variables[STARTUP_VARIABLES_MAX + 1]; // the reporter's whole environment
};

extern struct startup startup;
extern struct wire_process process_record;
extern THREAD_LOCAL struct wire_thread thread_record;

void startup_save(char **arguments, char **environment, const char *library_path);
// The value that a variable had at load, or NULL. Only those that Faultline reads are kept.
const char *startup_variable(const char *name);
// "on", "no" and the like. `value` may be NULL.
bool switch_read(const char *value, bool fallback);
bool startup_switch(const char *name, bool fallback);
// With symbolic links followed, and its final slash.
void startup_library_folder(struct line *path);
