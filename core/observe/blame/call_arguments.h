// Which argument of the culprit's call was bad, where the code below the call cannot be followed.
#pragma once

#include "core/observe/blame/frame_statement.h"

// By what libc's function demands, or by its format. Empty if that does not single one out. Fills in the observations.
struct chain bad_argument_chain(const struct frame_statement *culprit, const char *callee);
// For a chain that has come up through the call: records what is known of the argument that it came by.
void passed_argument_record(const struct frame_statement *culprit, const char *callee, const struct chain *chain);
// The name of the call's only pointer argument that is NULL, or NULL. Nothing says that it is to blame.
const char *null_argument_name(const struct frame_statement *culprit);
// Records a negative length that the culprit has given to memcpy or its like.
void length_record(const struct frame_statement *culprit, const char *callee);
