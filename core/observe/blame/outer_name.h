// What a caller knows of a NULL, where the culprit knows little.
#pragma once

#include "core/observe/blame/frame_statement.h"

// `name` is the culprit's own for it, and may have no text.
void outer_name_find(const struct frame_statement *culprit, const struct chain *chain, const struct name *name);
