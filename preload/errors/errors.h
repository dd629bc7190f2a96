// libfaultline-errors.so: reports the errors that a program prints, and its failing exits.
#pragma once

#include "preload/crash/sys.h"
#include "preload/record/private.h"

enum { FAILED_PATH_MAX = 512 };

// The thread's last file call that failed.
struct failed_call {
    const char *name;
    int error_number;
    bool is_latest; // no file call has come since
    char path[FAILED_PATH_MAX];
};

struct error_thread {
    struct failed_call failed;
    // An error was printed, and the thread has done nothing that we see since. An exit now is the same error.
    bool has_fresh_message;
    int64_t message_time_ms;
};

extern THREAD_LOCAL struct error_thread error_thread;
