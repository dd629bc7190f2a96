// The shim's own few lines, for when no reporter can run. `faultline annotate` resolves them later.
#pragma once

#include <signal.h>
#include <stdint.h>

void bare_lines_print(const siginfo_t *info, uint64_t instruction, const char *reason);
// Under `faultline run`, has the crash counted although it has no report. The signal is 0 for a sanitizer's finding.
void bare_tell_run(int signal);
// Has it not counted.
void bare_explain_to_run(int signal);
