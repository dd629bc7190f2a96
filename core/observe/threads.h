// The process and its threads' stacks.
#pragma once

#include "core/stack/examination.h"

// Starts the report with the process, the first thread's stack and the signal.
void examine_first_thread(struct examination *examination);
void examine_other_threads(struct examination *examination);
// In a hang: makes the thread that the report leads with the examination's own, if it is running.
void examine_focus_thread(struct examination *examination);
