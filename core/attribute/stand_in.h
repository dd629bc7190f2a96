// What takes the place of the user's code in a stack that has none.
#pragma once

#include "config/settings.h"
#include "core/report/report.h"

// Marks some of the crashed thread's frames as the user's, with a note.
void stand_in_mark(struct report *report, const struct settings *settings);
// Perl, Ruby, node or another whose scripts Faultline does not read.
bool frames_are_under_interpreter(const struct frames *frames);
