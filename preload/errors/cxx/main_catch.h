// An exception that main catches is an error only if that is why the program then fails.
#pragma once

#include "preload/record/capture.h"

// At the start of any handler.
void main_catch_note(const void *object, struct call_site handler);
// At an exit with this status. Returns whether the exception has been reported as its reason.
bool main_catch_report(int status, struct call_site site);
