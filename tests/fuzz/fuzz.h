// What the fuzz targets share. docs/reference/testing.md says how to run them.
#pragma once

#include "config/settings.h"
#include "core/logparse/log.h"
#include "core/report/report.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);
// NOLINTEND(readability-identifier-naming)

// The built-in ones.
const struct settings *fuzz_settings(void);
// A copy that ends in a NUL, as a file's content does.
char *fuzz_text(struct arena *arena, const uint8_t *data, size_t size);
// A descriptor of a new file that holds these bytes.
int fuzz_file(const void *data, size_t size);
// Renders it in every format. Aborts if the text could steer a terminal, or if its saved form does not load.
void fuzz_render(struct report *report);
// Line by line, to the end.
void fuzz_log_feed(struct arena *arena, struct log_parser *parser, const uint8_t *data, size_t size);
// Masks its arguments and exports it, which may shorten it. Aborts if that gives no JSON.
void fuzz_export(struct report *report);
