// The ELF file: its header, the notes, the table of segments, and the memory.
#pragma once

#include "core/dump/selection.h"

enum { CORE_BYTES_MAX = 64 << 20 };

// How many pages fit beside these notes.
size_t core_page_capacity(const struct buffer *notes, const struct areas *areas);
// Fails with errno set, which is ETIMEDOUT past the selection's deadline.
MUST_CHECK bool core_write(int descriptor, const struct buffer *notes, struct selection *selection);
