// What the processes under `faultline run` tell it.
//
// A notice goes into a named pipe in the run's folder. Where that folder cannot be reached, as with a private /tmp or
// in a chroot, it goes to an abstract socket, which in turn cannot be reached from another network namespace.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

// ".../faultline-run.XXXXXX/KEY". Anyone can see the first name, which is also the socket's; only the tree has the key.
#define RUN_FOLDER_VARIABLE "FAULTLINE_RUN_FOLDER"
#define RUN_FOLDER_TEMPLATE "faultline-run.XXXXXX"
#define RUN_DIRECTORY_VARIABLE "FAULTLINE_RUN_DIRECTORY" // where `run` was started
// The report-dir of `run`, which saves there for a process that may not.
#define RUN_REPORT_DIR_VARIABLE "FAULTLINE_RUN_REPORT_DIR"
// Set by `faultline why`, which then saves the reports itself, and needs the word that each crash is about.
#define RUN_WHY_VARIABLE "FAULTLINE_RUN_WHY"
// The names of the variables that its command line has set, with a colon between two.
#define RUN_ASSIGNED_VARIABLE "FAULTLINE_RUN_ASSIGNED"
// Set when it watches for hangs. The folder then has a file for each process that is old enough to be looked at, named
// by its pid, and one named "-GROUP" for its group. Whoever is about to kill it waits until `run` has removed that.
#define RUN_WATCH_VARIABLE "FAULTLINE_RUN_WATCH"

#define RUN_URGENT_PIPE "urgent"
// For the frequent notices. `run` reads it now and then, so that writing wakes nobody.
#define RUN_ROUTINE_PIPE "routine"

enum { RUN_KEY_LENGTH = 16, NOTICE_TEXT_BYTES = 960 };

enum notice_type {
    // These are routine.
    NOTICE_START,    // `pid` runs a program. text: its path and its arguments, each ending in NUL; number: their size.
                     // With NOTICE_HAS_LIBRARY_PATH, that and the working directory follow
    NOTICE_TIMER,    // `pid` has set its alarm. number: milliseconds, or 0 for none
    NOTICE_EXIT,     // as a death, for an exit with one of the loader's statuses; `why` is told of any failing one
    NOTICE_OWN_EXIT, // `pid` exits by itself, which the loader does not let it do
    NOTICE_COVERAGE, // `pid` exits. number: its guarded blocks; code_offset: all, or UINT64_MAX if none could be
                     // guarded
    NOTICE_TALLY, // `pid` exits. number: its tests that failed an assertion; code_offset: its exceptions with no report

    NOTICE_DEATH, // `parent` has reaped `pid`. number: its peak size in KiB; text: the parent's name, and after
    // its NUL the module that called for that, at `code_offset`
    NOTICE_KILL,          // `parent` is about to send the signal `status` to `pid`, which may be minus a group
    NOTICE_WATCHDOG_EXIT, // another thread than the main one ends `pid` with a failure

    // Each of these accounts for the death of `pid`, if that follows. status: its signal
    NOTICE_REPORT,    // text: the name of a file in the folder; on the socket, a descriptor comes instead
    NOTICE_LOST,      // no report could be made, or handed over. text: the program
    NOTICE_EXPLAINED, // it is no failure

    NOTICE_RECOUNT, // text: an error's fingerprint; number: how often `pid` has met it
    NOTICE_NO_CORE, // text: a fingerprint, a space, and why no core of it was saved
};

enum notice_flag {
    NOTICE_LACKS_PRELOAD = 1,   // the program's environment does not name the shim
    NOTICE_LACKS_SHIM_FILE = 2, // it does, but the program's root has no such file
    NOTICE_IS_DISABLED = 4,     // by its environment
    NOTICE_PID_IS_UNSURE = 8,   // libc did the waiting
    NOTICE_MAY_BE_TRACEE = 16,  // rather than a child of the one that reaped it
    NOTICE_PEAK_IS_BOUND = 32,  // it is the largest of all the parent's children
    NOTICE_PASSES_ON = 64,      // a child of the sender's has died of the same signal
    NOTICE_IS_AWAITED = 128,    // see RUN_WATCH_VARIABLE
    NOTICE_IN_TEST_CALL = 256,  // pytest was in a test's body
    NOTICE_IS_UNSAVED = 512,    // `run` is to put it into its report-dir
    NOTICE_HAS_LIBRARY_PATH = 1024,
    NOTICE_LIBRARY_PATH_IS_CUT = 2048, // so it is not there
};

// The loader ends with the first for a missing version, and with the second for anything else.
enum { LOADER_VERSION_STATUS = 1, LOADER_STATUS = 127 };

// The ids are as the sender knows them. One write of this size to a pipe is never split.
struct wire_notice {
    uint32_t type, flags;
    int32_t pid, parent;
    int32_t status, padding;
    int64_t time_ns; // monotonic; for NOTICE_PID_IS_UNSURE, a time before the process started
    uint64_t number, code_offset;
    char key[RUN_KEY_LENGTH];
    char text[NOTICE_TEXT_BYTES];
};

static inline const char *notice_pipe_name(const struct wire_notice *notice)
{
    return notice->type < NOTICE_DEATH ? RUN_ROUTINE_PIPE : RUN_URGENT_PIPE;
}

// For a NOTICE_START that has its size. `folder` is NULL if it is not known.
static inline void notice_add_library_path(struct wire_notice *notice, const char *value, const char *folder)
{
    size_t value_size = strlen(value) + 1, folder_size = folder ? strlen(folder) + 1 : 0;
    if (!folder || notice->number + value_size + folder_size > sizeof notice->text) {
        notice->flags |= NOTICE_LIBRARY_PATH_IS_CUT;
        return;
    }
    memcpy(notice->text + notice->number, value, value_size);
    memcpy(notice->text + notice->number + value_size, folder, folder_size);
    notice->flags |= NOTICE_HAS_LIBRARY_PATH;
}

// NULL if that is no run's folder.
static inline const char *run_folder_key(const char *folder)
{
    size_t length = folder ? strlen(folder) : 0;
    return length > sizeof RUN_FOLDER_TEMPLATE + RUN_KEY_LENGTH ? folder + length - RUN_KEY_LENGTH : NULL;
}

// Returns the address's size.
static inline socklen_t run_socket_address(const char *folder, struct sockaddr_un *address)
{
    address->sun_family = AF_UNIX;
    address->sun_path[0] = '\0';
    memcpy(address->sun_path + 1, run_folder_key(folder) - sizeof RUN_FOLDER_TEMPLATE, sizeof RUN_FOLDER_TEMPLATE - 1);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + sizeof RUN_FOLDER_TEMPLATE);
}
