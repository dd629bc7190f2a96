// A signal handler of the program's that is about to exit, or to leave by longjmp.
#pragma once

#include "core/stack/examination.h"

struct leaving {
    bool is_jump;
    int status;    // of an exit, or WIRE_NO_STATUS
    bool is_exact; // the thread is at an instruction, rather than in a call of a hook
};

enum handler_verdict {
    HANDLER_IS_INNOCENT,  // a probe's, or one that ends the program for another signal than a crash's
    HANDLER_HAS_NO_FAULT, // a test framework's, but this time for its time limit or the like
    HANDLER_GIVES_UP,     // and the target now has that signal, and its first thread stands where that came
};

enum handler_verdict leaving_handler_judge(struct examination *examination, struct leaving leaving);
