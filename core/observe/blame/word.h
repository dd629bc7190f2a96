// The word of memory that a crash is about: where the bad value was loaded from, a return address, a stack canary or a
// heap block's header.
#pragma once

#include "core/observe/blame/frame_statement.h"

// `name` is the value's at the culprit, and may have no text.
void word_from_chain(const struct frame_statement *culprit, const struct chain *chain, const struct name *name);
// Completes the word, and suggests the command that watches it. Needs a first diagnosis, the heap history and the
// test's name.
void examine_word(struct examination *examination);
// The same for a chain that ends in a load. `name` may be NULL.
void word_from_load(struct examination *examination, const struct chain *chain, const char *name);
// What the frame's source calls the place that the chain's value was loaded from, or NULL.
const char *load_name(const struct frame_statement *opened, const struct chain *chain);
// Adds what its address says of it. Its size is 0 if nothing can be stored there.
struct watched_word word_placed(struct examination *examination, struct watched_word word);
