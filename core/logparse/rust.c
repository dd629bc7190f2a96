// Rust's panics, with a backtrace or without. `number` is the width of the log's prefix.
#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { MESSAGE_LINES_MAX = 12, PATIENCE_IN_MESSAGE = 40, PATIENCE_IN_FRAMES = 8 };
enum stage { IN_QUOTED_MESSAGE, IN_MESSAGE, AFTER_MESSAGE, IN_FRAMES };

struct panic {
    struct frame place;
    struct strings message;
};

static void message_add(struct trace *trace, const char *text)
{
    struct panic *panic = trace->state;
    if (panic->message.count < MESSAGE_LINES_MAX)
        VECTOR_PUSH(trace->arena, &panic->message, arena_strdup(trace->arena, text));
}

// Before 1.73 the message comes first, in quotes, and the place ends its last line.
static enum line_fit quoted_message_read(struct trace *trace, const char *text)
{
    static struct pattern last_line = {.text = "^(.*)', ([^']+:[0-9]+:[0-9]+)$"};
    struct panic *panic = trace->state;
    struct match match;
    bool is_last = pattern_match(&last_line, trace->arena, text, &match);
    bool has_room = panic->message.count < MESSAGE_LINES_MAX;
    message_add(trace, is_last ? match.groups[1] : text);
    if (is_last) {
        frame_set_place(trace->arena, &panic->place, match.groups[2]);
        trace->stage = AFTER_MESSAGE;
    }
    return is_last || has_room ? LINE_TAKEN : LINE_UNRELATED;
}

static enum line_fit rust_begin(struct trace *trace, const char *line)
{
    static struct pattern heading = {.text =
                                         "thread '([^']*)' (\\(([0-9]+)\\) )?panicked at ('(.*)|(.+:[0-9]+:[0-9]+):)$"};
    struct panic *panic = trace->state = ARENA_NEW(trace->arena, struct panic);
    struct match match;
    if (!pattern_match(&heading, trace->arena, line, &match))
        return LINE_UNRELATED;
    struct thread *thread = report_thread(trace->report);
    thread->name = match.groups[1];
    thread->tid = decimal_number(match.groups[3]);
    trace->awaits_frames = true;
    trace->number = (int)(strlen(line) - strlen(match.groups[0]));
    if (match.groups[5])
        return quoted_message_read(trace, match.groups[5]);
    frame_set_place(trace->arena, &panic->place, match.groups[6]);
    trace->stage = IN_MESSAGE;
    return LINE_TAKEN;
}

// A full backtrace has hashes that differ from build to build: "std[e28293b1]::rt::run", or "std::rt::run::h0123…".
static const char *hashes_drop(struct arena *arena, const char *name)
{
    enum { HASH_DIGITS_MIN = 12 };
    struct buffer plain = buffer_in(arena);
    while (*name) {
        const char *hash = *name == '[' ? name + 1 : text_after(name, "::h");
        size_t digits = hash ? strspn(hash, HEX_DIGITS) : 0;
        if (digits >= HASH_DIGITS_MIN && hash[digits] == (*name == '[' ? ']' : '\0'))
            name = hash + digits + (*name == '[');
        else
            buffer_add_bytes(&plain, name++, 1);
    }
    return plain.text;
}

static enum line_fit frame_read(struct trace *trace, const char *text)
{
    static struct pattern numbered = {.text = "^ *([0-9]+): +((0x[0-9a-f]+) - )?(.+)$"};
    static struct pattern place = {.text = "^ +at (.+:[0-9]+)$"};
    struct frames *frames = trace->stack;
    struct match match;
    if (pattern_match(&place, trace->arena, text, &match)) {
        if (frames->count && frames->count == (size_t)trace->frame_count && !frames->items[frames->count - 1].file)
            frame_set_place(trace->arena, &frames->items[frames->count - 1], match.groups[1]);
        return LINE_TAKEN;
    }
    if (!pattern_match(&numbered, trace->arena, text, &match) || decimal_number(match.groups[1]) != trace->frame_count)
        return LINE_UNRELATED;
    const char *function = text_equal(match.groups[4], "<unknown>") ? NULL : hashes_drop(trace->arena, match.groups[4]);
    trace_add_frame(trace, (struct frame){.function = function, .address = hex_number(match.groups[3])});
    trace->awaits_frames = function && !text_among(function, "_start clone clone3 __clone __clone3");
    return LINE_TAKEN;
}

static bool is_frames_line(struct arena *arena, const char *text)
{
    static struct pattern pattern = {.text = "^ +([0-9]+: |at )"};
    return pattern_match(&pattern, arena, text, &(struct match){0});
}

// Nothing marks the end of a message, so only its first line and indented ones count as part of it.
static enum line_fit rust_next(struct trace *trace, const char *line)
{
    const struct panic *panic = trace->state;
    const char *text = strlen(line) > (size_t)trace->number ? line + trace->number : "";
    bool is_message_start = trace->stage == IN_MESSAGE && !panic->message.count && !text_starts(text, "thread '");
    if (text_contains(line, " panicked at ") && !is_message_start)
        return LINE_UNRELATED;
    if (trace->stage == IN_QUOTED_MESSAGE)
        return quoted_message_read(trace, text);
    if (text_starts(text, "note: run with `RUST_BACKTRACE=") || text_starts(text, "note: Some details are omitted"))
        return LINE_LAST;
    if (trace->stage == IN_FRAMES)
        return frame_read(trace, text);
    if (trace->is_mixed && is_frames_line(trace->arena, text))
        return LINE_TAKEN;
    if (text_equal(text, "stack backtrace:")) {
        trace->stage = IN_FRAMES;
        trace->patience = PATIENCE_IN_FRAMES;
    } else if (trace->stage == IN_MESSAGE && (!panic->message.count || *text == ' ')) {
        message_add(trace, text);
    } else {
        trace->stage = AFTER_MESSAGE;
        return LINE_UNRELATED;
    }
    return LINE_TAKEN;
}

static bool is_runtimes(const char *function)
{
    static const char *const prefixes[] = {"std::", "core::", "alloc::", "<", "rust_", "__rust"};
    return !function || text_starts_any(function, prefixes, COUNT_OF(prefixes));
}

// Without debug info the frames have no lines, and the panic's own place stands for those that raised it.
static void place_insert(struct trace *trace, const struct frame *place)
{
    struct frames listed = *trace->stack;
    if (frames_hold_place(&listed, place))
        return;
    size_t start = 0;
    while (start < listed.count && is_runtimes(listed.items[start].function))
        start++;
    trace_replace_innermost(trace, start, place);
}

// Such panics have no line of the user's to lead with, or to be told apart by.
static bool is_in_runtime_alone(const struct trace *trace, const struct frame *place)
{
    FOR_EACH (frame, trace->stack)
        if (!is_runtimes(frame->function))
            return false;
    return text_starts(place->file, "library/") || text_starts(place->file, "/rustc/") ||
           text_starts(place->file, "/usr/src/rustc-");
}

// The log does not say whether it ended the program.
static void rust_finish(struct trace *trace)
{
    const struct panic *panic = trace->state;
    struct report *report = trace->report;
    if (trace->is_mixed) { // the place and the message still belong together
        trace_restart_stack(trace);
        trace->is_mixed = false;
    }
    trace->is_doubtful = !panic->place.file || is_in_runtime_alone(trace, &panic->place);
    if (trace->is_doubtful)
        return;
    place_insert(trace, &panic->place);
    report->message = strings_join(trace->arena, &panic->message, "\n");
    const char *rest = strchr(report->message, '\n');
    bool has_message = panic->message.count && *panic->message.items[0];
    trace_announce(trace, ANNOUNCED_ERROR, "Rust panic", has_message ? panic->message.items[0] : "panicked");
    report->seen.announcement.more_text = rest ? rest + 1 : NULL;
}

const struct dialect rust_dialect = {"panicked at ", PATIENCE_IN_MESSAGE, false, rust_begin, rust_next, rust_finish};
