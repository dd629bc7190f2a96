// A list of causes in each format. Text from the crashed program stays text in all of them.
#pragma once

#include "core/render/text.h"
#include "core/report/causes.h"

// Each new cause in full, with a command to rerun it; then a line for every cause.
void render_causes_text(const struct causes *causes, struct text_style style, struct buffer *out);
void render_causes_json(const struct causes *causes, struct buffer *out);
void render_junit(const struct causes *causes, struct buffer *out);
void render_sarif(const struct causes *causes, struct buffer *out);
void render_github(const struct causes *causes, struct buffer *out);
void render_markdown(const struct causes *causes, struct buffer *out);
void render_html(const struct causes *causes, struct buffer *out);

// The printed report without colour, and the command to rerun it.
const char *cause_text(struct arena *arena, const struct cause *cause);
// For XML and HTML, in text or in a quoted attribute. Lines stay lines.
const char *markup_escape(struct arena *arena, const char *text);
