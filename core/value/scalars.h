// Numbers and strings as text. Each appends nothing, and returns false, if the value cannot be read.
#pragma once

#include "core/base/buffer.h"
#include "core/value/value.h"

// An integer, character, boolean, enum, or real or complex number.
bool number_format(struct buffer *out, struct target *target, const struct value *value);

enum string_end { ENDS_AT_COUNT, ENDS_AT_NUL };

// At most `count` characters from `first` on, in double quotes. It is cut after `limit` of them.
bool string_format(struct buffer *out, struct target *target, const struct value *first, uint64_t count,
                   enum string_end end, uint64_t limit);
// In double quotes, with C's escapes for quotes and backslashes.
const char *text_quoted(struct arena *arena, const char *text, bool is_cut);
