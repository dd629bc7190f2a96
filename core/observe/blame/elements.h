// An element that is not there: its container is empty or invalid, or its index lies outside.
#pragma once

#include "core/observe/blame/frame_statement.h"

// Looks along the paths that lead to the chain's value, and fills in the observations. The result names the container,
// and has no text if none is to blame.
struct name missing_element_find(const struct frame_statement *culprit, const struct chain *chain);
// The empty container that the value is the address of an element of. It has no text if there is none.
struct name empty_container_name(const struct statement *statement, const struct candidates *candidates);
// Of one of the standard library's sequences or strings, if it is sound.
MUST_CHECK bool sequence_count(struct examination *examination, struct value value, uint64_t *count);
// Completes a record that has its index and count, and takes out what may not be shown. `name` may be NULL.
void index_describe(const struct examination *examination, const char *name, struct seen_value *bad);
