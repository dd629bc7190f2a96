// Asking a reporter from a program that goes on living.
#pragma once

#include "preload/crash/session.h"
#include "preload/record/capture.h"

struct question {
    enum wire_event_type type;
    struct call_site site;
    uint64_t subject, number;
    char *answer; // always ends in NUL if it has any room
    size_t answer_capacity;
};

// Starts a reporter for this one event. If that fails, prints one note. The caller has all signals blocked.
bool ask_for_report(const struct question *question);
// The same with no note, and a failure does not count against later questions.
void ask_quietly(const struct question *question);
// Uses a reporter that stays a second for the next question. Returns the answer's whole length, or -1.
long ask_lingering_reporter(const struct question *question);
