// Writing to a standard error that may be closed, full, broken, or no longer standard error at all.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether descriptor 2 is open and does not look like the program's data.
bool output_is_usable(void);
bool output_is_terminal(void);
// Gives up if nobody reads for a second. The caller has SIGPIPE blocked.
bool output_write(const char *text, size_t size);
