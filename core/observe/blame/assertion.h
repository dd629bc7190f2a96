// A failed assertion whose condition rests on one word of memory.
#pragma once

#include "core/stack/examination.h"

// Makes that the examination's word.
void examine_assertion(struct examination *examination);
// Whether the word is one that an assertion compares with a bound, and that fails on this value.
bool word_fails_assertion(const struct watched_word *word, uint64_t value);
