// Strings, and making other people's bytes safe to show.
#pragma once

#include "core/base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

// What stands for a secret.
#define MASK "<masked>"

// The tests below take NULL as matching nothing, except that two NULLs are equal.
bool text_equal(const char *left, const char *right);
bool text_starts(const char *text, const char *prefix);
bool text_starts_any(const char *text, const char *const *prefixes, size_t count);
bool text_ends(const char *text, const char *suffix);
bool text_contains(const char *text, const char *part);
// Whether `text` is one of the space-separated `words`.
bool text_among(const char *text, const char *words);
// Whether it has only digits and the letters a to f.
bool text_is_lower_hex(const char *text);
// What follows `prefix`, or NULL.
const char *text_after(const char *text, const char *prefix);
// The size of the UTF-8 byte-order mark that starts a file's text, or 0.
size_t byte_order_mark_size(const char *text);
bool is_identifier_byte(char byte);
// Where `word` first stands as a whole identifier, or NULL.
const char *text_word(const char *text, const char *word);

char *text_trim(struct arena *arena, const char *text);
char *text_replace(struct arena *arena, const char *text, const char *from, const char *to);
// At most `limit` bytes, cut between characters and then ending in "...".
const char *text_shorten(struct arena *arena, const char *text, size_t limit);

// Valid UTF-8: every other byte becomes \xNN.
const char *text_valid(struct arena *arena, const char *text);
// One line that no terminal or CI log acts on: controls, direction overrides and "##[" are escaped too.
const char *text_printable(struct arena *arena, const char *text);
// As UTF-8, or as \xNNNN if it is no character.
void text_add_character(struct buffer *out, uint32_t code);
// Terminal columns of a printable text.
size_t text_width(const char *text);
// As much of one as has at most so many. The second ends in "..." if it has cut it.
const char *text_cut(struct arena *arena, const char *text, size_t columns);
const char *text_fit(struct arena *arena, const char *text, size_t columns);
// "std::vector<int>::at" becomes "std::vector::at".
const char *name_without_arguments(struct arena *arena, const char *name);
// "3 frames", "1 frame", "262,144 frames".
const char *text_count(struct arena *arena, unsigned long long count, const char *noun);
// The word most like `text`.
const char *text_nearest(const char *text, const char *const *words, size_t count);
