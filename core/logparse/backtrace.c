// glibc's backtrace_symbols: "module(symbol+0x12)[0x55d0c8a2b2a0]", where the symbol or all the parentheses may be
// missing.
#include "core/arch/registers.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { SHORTEST_STACK = 3 };
enum stage { READING, MIXED, OVERTAKEN };

// Reads from the end of the line, since anything may come before.
bool backtrace_frame_parse(struct arena *arena, const char *line, struct frame *frame)
{
    const char *end = strrchr(line, '[');
    size_t digits = text_starts(end, "[0x") ? strspn(end + 3, HEX_DIGITS) : 0;
    if (!digits || !text_equal(end + 3 + digits, "]"))
        return false;
    // These are return addresses. Without an offset, the program is not position-independent.
    frame->address = hex_number(end + 1);
    frame->offset = frame->address - 1;
    end -= end > line && end[-1] == ' ';
    const char *start = word_start(line, end);
    char *module = arena_strndup(arena, start, (size_t)(end - start));
    char *open = text_ends(module, ")") ? strrchr(module, '(') : NULL, *plus = open ? strchr(open, '+') : NULL;
    if (plus && (text_starts(plus, "+0x") || text_equal(plus, "+0)"))) {
        *plus = '\0';
        frame->offset = hex_number(plus + 1) - 1;
        frame->function = open[1] ? open + 1 : NULL;
        frame->offset_base = open[1] ? OFFSET_IN_FUNCTION : OFFSET_ADDRESS;
    } else if (open && !text_equal(open, "()")) {
        return false;
    }
    if (open)
        *open = '\0';
    frame->module = module;
    return *module && frame->address >= PAGE_BYTES;
}

static bool has_module_offset(const struct frame *frame)
{
    return frame->module && frame->offset_base == OFFSET_ADDRESS && frame->offset != frame->address - 1;
}

bool backtrace_frame_agrees(const struct frames *earlier, const struct frame *frame)
{
    FOR_EACH (other, earlier)
        if (has_module_offset(frame) && has_module_offset(other) && text_equal(other->module, frame->module))
            return other->address - other->offset == frame->address - frame->offset;
    return true;
}

// Open MPI numbers its frames. Without their heading, they are the rest of a trace whose start is lost.
static bool is_later_mpi_frame(const char *line)
{
    const char *number = line_after(line, "] [");
    size_t width = number ? strspn(number, " " DIGITS) : 0;
    return width && text_starts(number + width, "] ") && decimal_number(number) && strchr(line, ':');
}

// One process's trace may follow another's. If they change places sooner than that, their lines alternate.
static enum line_fit other_process_meet(struct trace *trace, const struct frame *frame)
{
    const struct frame *first = trace->stack->items;
    if (trace->frame_count < SHORTEST_STACK)
        trace->stage = MIXED;
    else if (frame->offset == first->offset && text_equal(frame->module, first->module))
        return LINE_UNRELATED;
    else
        trace->stage = OVERTAKEN;
    trace->is_doubtful |= trace->stage == MIXED;
    return LINE_TAKEN;
}

static enum line_fit frame_read(struct trace *trace, const char *line)
{
    struct frame frame = {0};
    if (!backtrace_frame_parse(trace->arena, line, &frame))
        return LINE_UNRELATED;
    bool is_first_again = trace->frame_count && frame.offset == trace->stack->items[0].offset;
    if (trace->stage == MIXED || (trace->stage == OVERTAKEN && !is_first_again))
        return LINE_TAKEN;
    if (!backtrace_frame_agrees(trace->stack, &frame))
        return other_process_meet(trace, &frame);
    // "name [0x401234]" could be anything, until the trace has a frame that only glibc would write.
    bool has_offset = frame.offset != frame.address - 1;
    trace->is_doubtful = (trace->is_doubtful || !trace->frame_count) && !has_offset;
    if (!has_offset && !strchr(frame.module, '/') && frame.address >> 31)
        return LINE_UNRELATED;
    bool is_entry = text_equal(trace->label, "__libc_start_main");
    trace->label = frame.function;
    trace_add_frame(trace, frame);
    if (is_entry)
        trace->report->process.executable = frame.module;
    return is_entry ? LINE_LAST : LINE_TAKEN;
}

static enum line_fit backtrace_begin(struct trace *trace, const char *line)
{
    trace_announce(trace, ANNOUNCED_STACK, NULL, NULL);
    return is_later_mpi_frame(line) ? LINE_UNRELATED : frame_read(trace, line);
}

const struct dialect backtrace_dialect = {"[0x", 8, false, backtrace_begin, frame_read, NULL};
