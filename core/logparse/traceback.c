// Python's tracebacks, which list the innermost frame last. `number` is the width of the log's prefix.
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { FRAMES_MAX = 512, FOLD_FROM = 64, CHAIN_MAX = 8, NAME_MAX_BYTES = 200 };

static const char HEADING[] = "Traceback (most recent call last):";
enum stage {
    IN_FRAMES,
    AFTER_QUOTATION, // of a frame's first line; more lines and carets are not about that
    INTERRUPTED,     // by a line that is no part of it
    AFTER_EXCEPTION,
    UNLINKABLE,
    AFTER_LINK,
};

static enum line_fit traceback_begin(struct trace *trace, const char *line)
{
    if (!text_ends(line, HEADING))
        return LINE_UNRELATED;
    size_t width = strlen(line) - strlen(HEADING);
    const char *before = arena_strndup(trace->arena, line, width);
    trace->number = (int)(width - (text_ends(before, "Exception Group ") ? strlen("Exception Group ") : 0));
    trace->stage = IN_FRAMES;
    trace->is_doubtful = true; // until its exception is named
    return LINE_TAKEN;
}

void python_frame_prepend(struct trace *trace, struct frame frame)
{
    struct frames *frames = trace->stack;
    size_t replaced = frames->count;
    for (size_t i = 0; i < frames->count && trace->frame_count >= FOLD_FROM && replaced == frames->count; i++)
        if (frame_same_place(&frames->items[i], &frame))
            replaced = i;
    if (replaced < frames->count)
        frame.repeats = frame_weight(&frames->items[replaced]) + 1;
    else if (frames->count < FRAMES_MAX)
        VECTOR_PUSH(trace->arena, frames, frame);
    else
        replaced--;
    memmove(frames->items + 1, frames->items, replaced * sizeof frame);
    frames->items[0] = frame;
    trace->frame_count++;
}

// The line of source under a frame, and the carets under that. Both are indented by four.
static void quotation_read(struct trace *trace, struct frame *frame, const char *text)
{
    static const char repeated[] = "  [Previous line repeated ";
    size_t indent = strspn(text, " "), marks = strspn(text + indent, "^~");
    struct excerpt *logged = frame->logged;
    bool had_line = logged;
    if (text_starts(text, repeated)) {
        frame->repeats = frame_weight(frame) + decimal_number(text + strlen(repeated));
    } else if (trace->stage != IN_FRAMES) {
        return;
    } else if (!logged && indent == 4 && frame->line) {
        frame->logged = logged = ARENA_NEW(trace->arena, struct excerpt);
        logged->first_line = frame->line;
        VECTOR_PUSH(trace->arena, &logged->lines, arena_strdup(trace->arena, text + indent));
    } else if (logged && marks && !text[indent + marks] && indent >= 4 &&
               text_width(logged->lines.items[0]) == strlen(logged->lines.items[0])) {
        logged->mark_column = (int)indent - 3;
        logged->mark_length = (int)marks;
    }
    if (frame->logged && had_line)
        trace->stage = AFTER_QUOTATION;
}

static bool exception_parse(struct arena *arena, const char *text, struct match *match)
{
    static struct pattern pattern = {.text = "^([[:alpha:]_][[:alnum:]_.<>]*)(:|: (.*))?$"};
    return pattern_match(&pattern, arena, text, match);
}

bool python_exception_parse(struct arena *arena, const char *text, const char **name, const char **message)
{
    struct match match;
    bool is_exception = exception_parse(arena, text, &match);
    *name = is_exception ? match.groups[1] : NULL;
    *message = is_exception ? match.groups[3] : NULL;
    return is_exception;
}

static bool is_surely_exception(const char *name)
{
    return text_ends(name, "Error") || text_ends(name, "Exception") || text_ends(name, "Interrupt");
}

// Another thread's "INFO: done" has the same form, so after any other line only the usual names count.
static enum line_fit exception_read(struct trace *trace, const char *text)
{
    static const char capitals[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", small[] = "abcdefghijklmnopqrstuvwxyz";
    struct match match;
    const char *name = trace->stack->count && exception_parse(trace->arena, text, &match) ? match.groups[1] : NULL;
    bool is_like_class =
        name && strpbrk(name, small) && (strpbrk(name, capitals) || strchr(name, '.') || !match.groups[2]);
    if (!is_like_class || (trace->stage == INTERRUPTED && !is_surely_exception(name))) {
        trace->stage = INTERRUPTED;
        return LINE_UNRELATED;
    }
    trace->report->exception_type = name;
    trace->report->message = match.groups[3];
    // The log does not say whether it ended the program.
    trace_announce(trace, ANNOUNCED_ERROR, "Python exception", match.groups[3] ? match.groups[0] : name);
    trace->stage = AFTER_EXCEPTION;
    trace->is_doubtful = false;
    return LINE_TAKEN;
}

static enum line_fit link_read(struct trace *trace, const char *line)
{
    struct match match;
    // An exception that was never raised has no traceback, and the next link is then about that.
    if (strlen(line) > (size_t)trace->number && exception_parse(trace->arena, line + trace->number, &match) &&
        is_surely_exception(match.groups[1]))
        trace->stage = UNLINKABLE;
    if (trace->stage == UNLINKABLE ||
        (!text_ends(line, "During handling of the above exception, another exception occurred:") &&
         !text_ends(line, "The above exception was the direct cause of the following exception:")))
        return LINE_UNRELATED;
    trace->stage = AFTER_LINK;
    return LINE_TAKEN;
}

// The nearest comes first.
void python_chain_extend(struct trace *trace)
{
    struct report *report = trace->report;
    struct origin earlier = {.role = ROLE_CHAINED,
                             .frames = *trace->stack,
                             .name = text_shorten(trace->arena, report->seen.announcement.text, NAME_MAX_BYTES)};
    if (report->origins.count < CHAIN_MAX)
        VECTOR_PUSH(trace->arena, &report->origins, earlier);
    memmove(report->origins.items + 1, report->origins.items, (report->origins.count - 1) * sizeof earlier);
    report->origins.items[0] = earlier;
    *trace->stack = (struct frames){0};
    trace->state = NULL;
    trace->frame_count = 0;
}

// PyTorch adds the C++ frames that raised the exception to its message. They lie inside the Python frames.
struct native_frames {
    size_t count;
    bool has_reached_python;
};

static bool native_frames_read(struct trace *trace, const char *line)
{
    if (torch_is_heading(line)) {
        trace->state = trace->state ? trace->state : ARENA_NEW(trace->arena, struct native_frames);
        return true;
    }
    struct native_frames *native = trace->state;
    struct frame frame;
    if (!native || !torch_frame_parse(trace->arena, line, &frame))
        return false;
    native->has_reached_python |= torch_frame_is_scripts(&frame);
    if (native->has_reached_python || native->count == FRAMES_MAX)
        return true;
    if (!frame.module && !(frame.file && file_exists(frame.file)))
        frame.module = UNNAMED_LIBRARY;
    struct frames *frames = trace->stack;
    VECTOR_PUSH(trace->arena, frames, frame);
    struct frame *place = frames->items + native->count++;
    memmove(place + 1, place, (frames->count - native->count) * sizeof frame);
    *place = frame;
    return true;
}

static enum line_fit traceback_next(struct trace *trace, const char *line)
{
    if (trace->stage == AFTER_LINK && text_ends(line, HEADING)) {
        python_chain_extend(trace);
        return traceback_begin(trace, line);
    }
    if (trace->stage == AFTER_EXCEPTION && native_frames_read(trace, line))
        return LINE_TAKEN;
    if (trace->stage >= AFTER_EXCEPTION)
        return link_read(trace, line);
    if (strlen(line) <= (size_t)trace->number || text_ends(line, HEADING))
        return LINE_UNRELATED;
    const char *text = line + trace->number;
    struct frame frame;
    if (*text != ' ')
        return exception_read(trace, text);
    if (text_starts(text, "  File \"") && python_frame_parse(trace->arena, text, &frame)) {
        python_frame_prepend(trace, frame);
        trace->stage = IN_FRAMES;
    } else if (text_starts(text, "  File \"")) {
        trace->stage = AFTER_QUOTATION; // a syntax error's place
    } else if (trace->stack->count) {
        quotation_read(trace, trace->stack->items, text);
    }
    return LINE_TAKEN;
}

const struct dialect traceback_dialect = {HEADING, 8, false, traceback_begin, traceback_next, NULL};
