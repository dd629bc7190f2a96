// The printed report.
#pragma once

#include "core/base/buffer.h"
#include "core/report/report.h"

struct text_style {
    bool color, all_frames;
    bool has_tried; // other schedules, so that they need no suggesting
};

void render_text(const struct report *report, struct text_style style, struct buffer *out);
// Its last line, if it has a core or lacks one that was wanted.
void render_core_line(const struct report *report, struct text_style style, struct buffer *out);
// "<optimized out>" and the like, for a value that is not simply known; else NULL.
const char *value_remark(struct arena *arena, const struct report_value *value);
// Its second line: "src/orders.c:42:31: in order_total: order->customer is NULL". Not yet made printable.
const char *report_lead(struct arena *arena, const struct report *report);

// Whether it says more than the culprit does.
bool trail_is_shown(const struct report *report);
// For a report with a trail: "The value came from find_customer".
const char *trail_heading(struct arena *arena, const struct report *report);
// "shop.cpp:25  in total". Paths below `folder` are relative.
const char *trail_step_label(struct arena *arena, const struct report *report, const struct trail_step *step,
                             const char *folder);
// Where the step's function makes its NULL, or NULL.
const char *trail_return_remark(struct arena *arena, const struct trail_step *step, const char *folder);
