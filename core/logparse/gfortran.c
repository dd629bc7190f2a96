// gfortran's backtrace, after a signal, a run-time error or a call of abort. A frame's place is on a line of its own.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum stage { BEFORE_FRAMES, IN_FRAMES };

// What lies between a message and its backtrace. gfortran itself puts one empty line there.
struct gap {
    int lines;
    bool has_place;
};

static struct pattern error_place = {.text = "At line ([0-9]+) of file ([^ ]+)"};

// A module's procedure is linked as "__grid_MOD_relax".
static const char *function_name(const char *symbol)
{
    if (text_equal(symbol, "???"))
        return NULL;
    return text_starts(symbol, "__") && strstr(symbol, "_MOD_") ? line_after(symbol, "_MOD_") : symbol;
}

// The processes of a job may write at once, with no prefix to tell them apart. Their numbers then run out of order.
static enum line_fit frame_read(struct trace *trace, const char *line)
{
    static struct pattern numbered = {.text = "#([0-9]+)  (0x[0-9a-f]+) in ([^ ]+)$"};
    static struct pattern place = {.text = "(\t|  )at (.+:[0-9]+)$"};
    struct frames *frames = trace->stack;
    struct frame *last = frames->count && !trace->number ? &frames->items[frames->count - 1] : NULL;
    struct match match;
    if (pattern_match(&place, trace->arena, line, &match)) {
        trace->is_doubtful |= last && last->file;
        if (last)
            frame_set_place(trace->arena, last, match.groups[2]);
        return last && text_equal(last->function, "main") ? LINE_LAST : LINE_TAKEN;
    }
    if (!pattern_match(&numbered, trace->arena, line, &match))
        return LINE_UNRELATED;
    trace->is_doubtful |= decimal_number(match.groups[1]) != trace->frame_count;
    trace->awaits_frames = hex_number(match.groups[2]) != UINT64_MAX && !text_equal(match.groups[3], "_start");
    size_t count = frames->count;
    trace_add_frame(trace,
                    (struct frame){.address = hex_number(match.groups[2]), .function = function_name(match.groups[3])});
    trace->number = frames->count == count; // it was dropped, and so must its place be
    return LINE_TAKEN;
}

static enum line_fit gfortran_next(struct trace *trace, const char *line)
{
    if (trace->stage == IN_FRAMES)
        return frame_read(trace, line);
    if (text_ends(line, "Backtrace for this error:") || text_ends(line, "Error termination. Backtrace:")) {
        trace->stage = IN_FRAMES;
        return LINE_TAKEN;
    }
    struct gap *gap = trace->state;
    gap->lines++;
    gap->has_place |= pattern_match(&error_place, trace->arena, line, &(struct match){0});
    if (!gap->has_place && text_contains(line, "Fortran runtime error: "))
        trace->label = NULL; // two places came first, so ours may be this error's
    return LINE_UNRELATED;
}

// gdb announces a signal in the same words, but with a comma.
static enum line_fit gfortran_begin(struct trace *trace, const char *line)
{
    static struct pattern signal = {.text = "Program received signal (SIG[A-Z]+): "};
    const char *message = arena_strdup(trace->arena, line_after(line, "Fortran runtime error: "));
    struct match match;
    if (message) {
        trace_announce(trace, ANNOUNCED_ERROR, "Fortran runtime error", trace->report->message = message);
        if (pattern_match(&error_place, trace->arena, trace->previous_line, &match))
            trace->label = arena_printf(trace->arena, "%s:%s", match.groups[2], match.groups[1]);
    } else if (pattern_match(&signal, trace->arena, line, &match)) {
        trace_set_signal(trace, match.groups[1], NULL);
    } else if (text_ends(line, "Program aborted. Backtrace:")) {
        trace_announce(trace, ANNOUNCED_ABORT, NULL, NULL);
        trace->stage = IN_FRAMES;
    } else if (text_ends(line, "Error termination. Backtrace:")) {
        trace_announce(trace, ANNOUNCED_ERROR, "error termination", NULL);
        trace->stage = IN_FRAMES;
    } else {
        return LINE_UNRELATED;
    }
    trace->state = ARENA_NEW(trace->arena, struct gap);
    trace->awaits_frames = true;
    return LINE_TAKEN;
}

// The handler has two frames, and returns to a third.
static void handler_drop(struct frames *frames)
{
    enum { HANDLER_FRAMES = 3 };
    size_t count = 0;
    while (count < frames->count && count < HANDLER_FRAMES &&
           (!frames->items[count].function || text_starts(frames->items[count].function, "_")))
        count++;
    if (count)
        *frames = (struct frames){frames->items + count, frames->count - count, 0};
}

// Without -g, only the C library's frames have names.
static bool has_named_frame(const struct frames *frames)
{
    FOR_EACH (frame, frames)
        if (frame->function && !text_starts(frame->function, "_"))
            return true;
    return false;
}

// A run-time error gives its own line, which serves where the stack names nothing or may be another process's. That
// line is not always a frame's: a statement may have several.
static void gfortran_finish(struct trace *trace)
{
    const struct gap *gap = trace->state;
    struct frame place = {0};
    if (trace->label)
        frame_set_place(trace->arena, &place, trace->label);
    if (trace->report->signal)
        handler_drop(trace->stack);
    bool may_be_anothers = gap->lines > 1 && place.file && !frames_hold_place(trace->stack, &place);
    bool is_its_own = !trace->is_mixed && !trace->is_doubtful && !may_be_anothers;
    if (is_its_own && has_named_frame(trace->stack))
        return;
    trace_restart_stack(trace);
    trace->is_mixed = trace->is_doubtful = false;
    if (place.file)
        trace_add_frame(trace, place);
}

const struct dialect gfortran_dialect = {
    "signal SIG|Fortran runtime error: |. Backtrace:", 8, false, gfortran_begin, gfortran_next, gfortran_finish};
