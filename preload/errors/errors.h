// libfaultline-errors.so: reports the errors that a program prints, and its failing exits.
#pragma once

#include "preload/crash/sys.h"
#include "preload/record/private.h"

enum { FAILED_PATH_MAX = 512 };

// The thread's last file call that failed.
struct failed_call {
    const char *form; // as it is shown, with % for the path
    int error_number;
    bool explains_exit; // it is no probe, and no file call has come since
    char path[FAILED_PATH_MAX];
};

extern THREAD_LOCAL struct failed_call failed_call;

// False if errors are off, and in a child of vfork or clone, which must leave its parent's records alone.
bool is_reporting(void);
// Whether the process's failing exit has had its report. An exit handler may end with _exit, which is no second error.
extern bool is_failing;
