// Replaces tags with the places where their objects were defined, from the report's origins.
#pragma once

#include "core/report/report.h"

// The text may be NULL. Appends to `followers` the lines about each object's inputs and contexts.
const char *tags_expand(const struct report *report, const char *text, struct strings *followers);
