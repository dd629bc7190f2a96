// The C++ frames that PyTorch adds to an exception's message, in its older form and its newer.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"
#include "core/report/interpreter.h"

#include <stdlib.h>
#include <string.h>

bool torch_is_heading(const char *line)
{
    return (text_contains(line, "Exception raised from ") && text_ends(line, "(most recent call first):")) ||
           text_ends(line, "C++ CapturedTraceback:") || text_ends(line, "<omitting python frames>");
}

// "frame #3: shop::forecast(int) + 0x15 (0x55757b71018a in ./shop)"
static bool plain_frame_parse(struct arena *arena, const char *line, struct frame *frame)
{
    static struct pattern pattern = {.text = "frame #[0-9]+: (.+) \\+ (0x[0-9a-f]+|0) \\((0x[0-9a-f]+) in (.+)\\)$"};
    struct match match;
    if (!pattern_match(&pattern, arena, line, &match))
        return false;
    bool is_named = !text_equal(match.groups[1], "<unknown function>");
    frame->function = is_named ? match.groups[1] : NULL;
    frame->address = hex_number(match.groups[3]);
    frame->module = path_normalise(arena, match.groups[4]);
    frame->offset = hex_number(match.groups[is_named ? 3 : 2]) - 1;
    frame->offset_base = is_named ? OFFSET_IN_PROCESS : OFFSET_ADDRESS;
    return true;
}

// "#7 at::mm(at::Tensor const&) from PLACE:NUMBER", with a source file and a line, or a module and an offset.
static bool captured_frame_parse(struct arena *arena, const char *line, struct frame *frame)
{
    static struct pattern pattern = {.text = "#[0-9]+ (.+) from ([^ ]*):([0-9]+)$"};
    struct match match;
    if (!pattern_match(&pattern, arena, line, &match))
        return false;
    const char *place = match.groups[2], *dot = strrchr(path_name(place), '.');
    uint64_t number = strtoull(match.groups[3], NULL, 10);
    frame->function = text_equal(match.groups[1], "??") ? NULL : match.groups[1];
    if (number && dot && text_among(dot + 1, "c cc cpp cxx cu cuh h hh hpp inc inl tcc")) {
        frame_set_place(arena, frame, arena_printf(arena, "%s:%s", place, match.groups[3]));
    } else if (number && strchr(place, '/')) {
        frame->module = path_normalise(arena, place);
        frame->offset = number;
    }
    return true;
}

bool torch_frame_is_scripts(const struct frame *frame)
{
    return text_starts(frame->function, "Py") || text_starts(frame->function, "_Py") ||
           interpreter_of_module(frame->module);
}

bool torch_frame_parse(struct arena *arena, const char *line, struct frame *frame)
{
    *frame = (struct frame){0};
    return strchr(line, '#') && (plain_frame_parse(arena, line, frame) || captured_frame_parse(arena, line, frame));
}

// A number that comes again is another process's. Under Python, the user's line is only in a traceback.
static enum line_fit torch_next(struct trace *trace, const char *line)
{
    struct frame frame;
    if (!torch_frame_parse(trace->arena, line, &frame))
        return torch_is_heading(line) && !text_contains(line, "Exception raised") ? LINE_TAKEN : LINE_UNRELATED;
    const char *number = line_after(line, "frame #");
    trace->is_doubtful |= (number && decimal_number(number) < trace->frame_count) || torch_frame_is_scripts(&frame);
    trace_add_frame(trace, frame);
    if (text_equal(frame.function, "_start"))
        trace->report->process.executable = frame.module;
    return text_equal(frame.function, "_start") ? LINE_LAST : LINE_TAKEN;
}

// libstdc++ prints "what():" only for an exception that nothing caught.
static enum line_fit torch_begin(struct trace *trace, const char *line)
{
    if (!torch_is_heading(line))
        return LINE_UNRELATED;
    const char *message = trace->report->message =
        arena_strdup(trace->arena, line_after(trace->previous_line, "  what():  "));
    if (message)
        trace_announce(trace, ANNOUNCED_EXCEPTION, "uncaught exception", message);
    else
        trace_announce(trace, ANNOUNCED_ERROR, "PyTorch exception", NULL);
    return LINE_TAKEN;
}

const struct dialect torch_dialect = {"Exception raised from ", 8, false, torch_begin, torch_next, NULL};
