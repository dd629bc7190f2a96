// A report in the form that a service takes. docs/reference/export.md says where each part goes.
#pragma once

#include "core/base/buffer.h"
#include "core/report/json.h"

struct export_item {
    struct report *report;
    const char *id;   // 32 hex digits in the form of a random UUID, and the same each time for one report
    int64_t saved_ns; // when its file was written
};

struct exporter {
    const char *ending; // of its files' names
    void (*render)(const struct export_item *item, struct buffer *out);
};

extern const struct exporter sentry_exporter, otlp_exporter;

// Leaves parts of the report out, if it would be too large for the service otherwise.
void export_render(const struct exporter *exporter, const struct export_item *item, struct buffer *out);

// Whether the program died of it.
bool report_is_fatal(const struct report *report);
// The stack that holds the culprit: the crashed thread's, or where the exception was thrown.
const struct frames *report_blamed_frames(const struct report *report);
// The printed report, without colour.
const char *report_plain_text(const struct report *report);
// Leaves out a value that is NULL, null or empty, and releases it.
void json_set_unless_empty(json_t *object, const char *key, json_t *value);
