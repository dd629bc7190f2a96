// What the readers of test frameworks share. They check each offset as they read it, so another version of a
// framework gives no name, not a wrong one.
#pragma once

#include "core/runtime/runtime.h"

enum { NAME_MAX_BYTES = 300 };

// Why an exception in such a test is no failure. A crash there still is one.
#define MAY_FAIL "a test that is allowed to fail"

// A symbol of the program or of a library whose name starts so.
uint64_t framework_symbol(struct examination *examination, const char *library, const char *name);
// The text of a libstdc++ string that could be a name, or NULL.
const char *std_string_at(struct examination *examination, uint64_t address);
// A C string that lies in a module, as a literal does, or NULL.
const char *constant_text_at(struct examination *examination, uint64_t address);
// Whether a function or a file on any stack starts so. Line tables alone give no namespaces, but they do give files.
bool stack_mentions(const struct report *report, const char *prefix, const char *file);
