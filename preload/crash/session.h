// One conversation with a reporter.
//
// The calling thread clones a helper, which shares the program's memory but not its descriptor table and has no exit
// signal, so the program sees neither descriptors nor SIGCHLD. The helper starts the reporter and serves it.
#pragma once

#include "preload/wire/protocol.h"

#include <stdbool.h>
#include <stddef.h>

enum session_phase { SESSION_ENDED, SESSION_ASKED, SESSION_ANSWERED, SESSION_CLOSING };

enum session_outcome {
    SESSION_NO_TIME,
    SESSION_NOT_STARTED,
    SESSION_DIED,
    SESSION_TIMED_OUT,
    SESSION_FAILED,
    SESSION_SUCCEEDED
};

struct session {
    int phase; // a futex, which the kernel sets to SESSION_ENDED when the helper is gone
    long helper, reporter;
    int socket, bequest; // the second is -1, or a descriptor from the first reporter
    bool lingers;        // waits a moment for another question
    bool may_print, printed, has_set_deadline, is_delivered;
    enum session_outcome outcome;
    int64_t deadline_ms;
    int64_t retry_ms; // when to give up on the first reporter; 0 if none follows it
    struct wire_event event;

    char *answer;
    size_t answer_capacity, answer_length; // the length counts what did not fit too

    size_t draft_size;
    char draft[WIRE_TEXT_MAX];
    char incoming[WIRE_TEXT_MAX + 1];
    _Alignas(16) char helper_stack[32 << 10];
    _Alignas(16) char launch_stack[32 << 10];
    _Alignas(16) char caller_stack[32 << 10];
};

// Starts the event of the calling thread. The caller adds what its type needs.
void session_prepare(struct session *session, enum wire_event_type type);
// Hands the event to a reporter and waits, at most a little past the deadline. All signals must be blocked.
enum session_outcome session_ask(struct session *session);
// Ends and reaps the helper.
void session_close(struct session *session);
const char *session_outcome_text(enum session_outcome outcome);
