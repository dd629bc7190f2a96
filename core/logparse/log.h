// Finds stack traces in a text log, line by line, in bounded memory.
#pragma once

#include "core/report/report.h"

enum { LOG_LINE_MAX = 16 << 10 };

// `includes_line` says whether the trace ends with the line being fed, rather than with the last one taken before.
typedef void log_listener(struct report *report, bool includes_line, void *argument);

struct log_parser;

// Unless `keeps_reports`, a report is freed when the listener returns.
struct log_parser *log_parser_create(struct arena *arena, bool keeps_reports, log_listener *listener, void *argument);
// Takes a line as it is, with any prefix, colour codes and line ending. Returns whether it is part of a trace.
bool log_parser_feed(struct log_parser *parser, const char *line, size_t size);
// The same for a last line that has no line ending, and so may have lost its end.
bool log_parser_feed_rest(struct log_parser *parser, const char *line, size_t size);
// Whether a pause in the log matters: there is a trace to report, and no last line to wait for.
bool log_parser_may_be_done(const struct log_parser *parser);
// Ends those traces.
void log_parser_pause(struct log_parser *parser);
// Ends all traces in progress.
void log_parser_flush(struct log_parser *parser);
// While it is idle, only lines that log_find_cue points into need be fed, each after the line before it.
bool log_parser_is_idle(const struct log_parser *parser);

// The first place that may belong to the start of a trace, or `end`. It reads up to LOG_CUE_PADDING bytes past `end`.
enum { LOG_CUE_PADDING = 160 };
const char *log_find_cue(const char *text, const char *end);
