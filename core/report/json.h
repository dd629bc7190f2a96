// The saved form of a report.
#pragma once

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/report/report.h"

#include <jansson.h>

enum { REPORT_FILE_MAX = 256 << 20 };
// Indented, and ASCII so that no control character reaches a terminal.
#define JSON_FOR_PEOPLE (JSON_INDENT(2) | JSON_ENSURE_ASCII)

json_t *report_to_json(const struct report *report);
// JSON null for NULL.
json_t *frame_to_json(struct arena *arena, const struct frame *frame);
// JSON null for NULL. Bytes that are not UTF-8 become \xNN.
json_t *json_text(struct arena *arena, const char *text);
json_t *json_texts(struct arena *arena, const struct strings *texts);
// Appends `json` and a newline, and releases it.
void json_finish(json_t *json, size_t flags, struct buffer *out);

// Unknown fields are ignored. NULL on failure.
struct report *report_parse(struct arena *arena, const char *text, size_t size, struct error *error);
// Only what grouping needs, which comes first in a file as this release writes it. NULL for any other file.
struct report *report_parse_head(struct arena *arena, const struct buffer *content);
// With all that is saved of it, in another arena.
struct report *report_copy(struct arena *arena, const struct report *report);
// Parses what has been read from `path`, which an error names.
struct report *report_parse_file(struct arena *arena, const char *path, const struct buffer *content,
                                 struct error *error);
struct report *report_load(struct arena *arena, const char *path, struct error *error);
