// Who a report is about.
#pragma once

#include "core/stack/examination.h"

// The time, the host, and the process with its command line, masked.
void examine_process(struct examination *examination);
// Masks what the command line has lost, wherever else the report has it by now.
void examine_secret_copies(struct examination *examination);
void examine_modules(struct examination *examination);
