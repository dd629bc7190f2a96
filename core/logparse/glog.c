// The failure handlers and fatal messages of glog and abseil. Their frames have an address and a name, but no module.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { HANDLER_FRAMES_MAX = 6, LOGGING_FRAMES_MAX = 10, NAMELESS_HANDLER_FRAMES = 2, PRINTED_FRAMES_MAX = 32 };
enum stage { BEFORE_SIGNAL, AFTER_SIGNAL, AFTER_MESSAGE };

// "    @     0x55d1b58aa214  [its stack's size]  shop::order_total()"
static bool frame_parse(struct arena *arena, const char *line, struct frame *frame)
{
    static struct pattern pattern = {.text = "@ +(0x[0-9a-f]+|\\(nil\\)) +(\\(unknown\\)  +|[0-9]+  +)?([^ ].*)$"};
    static struct pattern in_module = {.text = "^\\((.+)\\+(0x[0-9a-f]+)\\)$"};
    struct match match;
    if (!text_contains(line, "@ ") || !pattern_match(&pattern, arena, line, &match))
        return false;
    const char *name = match.groups[3];
    *frame = (struct frame){.address = hex_number(match.groups[1])};
    if (pattern_match(&in_module, arena, name, &match)) {
        frame->module = match.groups[1];
        frame->offset = hex_number(match.groups[2]);
        return true;
    }
    frame->function = text_equal(name, "(unknown)") ? NULL : name;
    frame->offset = frame->address - 1;
    frame->offset_base = OFFSET_IN_PROCESS;
    return true;
}

static bool signal_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {
        .text = "\\*\\*\\* (SIG[A-Z]+) (\\(@(0x[0-9a-f]+)\\) received by PID ([0-9]+) |received at time=)"};
    struct match match;
    if (trace->stage != BEFORE_SIGNAL || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    trace_set_unsure_fault(trace, match.groups[1], match.groups[3]);
    trace->report->process.pid = decimal_number(match.groups[4]);
    trace->stage = AFTER_SIGNAL;
    return true;
}

// Some builds of glog cannot tell the faulting instruction, and give 0.
static bool instruction_read(struct trace *trace, const char *line)
{
    struct frame frame;
    if (!text_contains(line, "PC: @") || trace->frame_count || !frame_parse(trace->arena, line, &frame))
        return false;
    frame.offset += frame.offset_base == OFFSET_IN_PROCESS;
    if (frame.address)
        trace->state = arena_copy(trace->arena, &frame, sizeof frame);
    trace->is_place_certain = frame.address && (!trace->is_mixed || trace->has_rival_place);
    return true;
}

static enum line_fit glog_next(struct trace *trace, const char *line)
{
    struct frame frame;
    if (signal_read(trace, line) || (trace->stage != AFTER_MESSAGE && instruction_read(trace, line)))
        return LINE_TAKEN;
    if (trace->stage == BEFORE_SIGNAL || !text_contains(line, "    @ ") || !frame_parse(trace->arena, line, &frame))
        return LINE_UNRELATED;
    trace_add_frame(trace, frame);
    // Without the C library's symbols, a stack ends in frames that have no name. A handler's have none either.
    bool may_be_outermost = !frame.function && (trace->state || trace->frame_count > NAMELESS_HANDLER_FRAMES);
    trace->awaits_frames = !may_be_outermost && trace->frame_count < PRINTED_FRAMES_MAX;
    return text_among(frame.function, "_start clone __clone __clone3") ? LINE_LAST : LINE_TAKEN;
}

// "F20310105 10:00:01.933214  8423 logging.cpp:33] Check failed: count == 3"
static bool message_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "F[0-9]{4,8} [0-9:.]+ +[0-9]+ ([^] ]+:[0-9]+)\\] ?(.*)"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return false;
    const char *message = trace->report->message = match.groups[2];
    bool is_check = text_starts(message, "Check failed: ");
    trace_announce(trace, is_check ? ANNOUNCED_ASSERTION : ANNOUNCED_FATAL_ERROR,
                   is_check ? "check failed" : "fatal message", message);
    trace->label = match.groups[1];
    return true;
}

// Newer versions of glog put no heading between a message and its stack.
static enum line_fit glog_begin(struct trace *trace, const char *line)
{
    trace->awaits_frames = true;
    if (text_contains(line, "*** Aborted at ") || signal_read(trace, line))
        return LINE_TAKEN;
    bool has_heading = text_ends(line, "*** Check failure stack trace: ***");
    if (!message_read(trace, trace->previous_line)) {
        if (!has_heading)
            return LINE_UNRELATED;
        trace_announce(trace, ANNOUNCED_FATAL_ERROR, "fatal message", NULL);
    }
    trace->stage = AFTER_MESSAGE;
    return has_heading ? LINE_TAKEN : glog_next(trace, line);
}

static bool is_handlers(const struct frame *frame)
{
    return function_is_trampoline(frame->function) || text_contains(frame->function, "FailureSignalHandler") ||
           text_contains(frame->function, "::WriteFailureInfo") || text_contains(frame->function, "::WriteStackTrace");
}

// glog lists the faulting instruction again among the frames, and abseil goes on with its caller.
static void handler_drop(struct trace *trace)
{
    const struct frame *instruction = trace->state;
    struct frames listed = *trace->stack;
    size_t start = 0;
    for (size_t i = 0; i < listed.count && i < HANDLER_FRAMES_MAX; i++) {
        bool is_instruction = instruction && listed.items[i].address == instruction->address;
        if (is_instruction || is_handlers(&listed.items[i]))
            start = i + 1;
        if (is_instruction)
            break;
    }
    trace_replace_innermost(trace, start, instruction);
    trace->report->has_unmarked_handler = !instruction;
}

// The message's place is that of the call into the logging library.
static void message_place(struct trace *trace)
{
    struct frames *frames = trace->stack;
    for (size_t i = frames->count < LOGGING_FRAMES_MAX ? frames->count : LOGGING_FRAMES_MAX; i-- > 1;) {
        if (text_contains(frames->items[i - 1].function, "::~LogMessage")) {
            frame_set_place(trace->arena, &frames->items[i], trace->label);
            return;
        }
    }
}

// Otherwise the frames are the rest of another process's.
static bool starts_in_logging(const struct frames *frames)
{
    static const char *const namespaces[] = {"google::", "absl::"};
    const char *function = frames->count ? frames->items[0].function : NULL;
    return !function || text_starts_any(function, namespaces, COUNT_OF(namespaces));
}

// Where abseil cannot unwind, the instruction is all that it prints, and nothing shows that the trace has ended.
static void instruction_keep_alone(struct trace *trace)
{
    if (trace->frame_count)
        report_thread(trace->report)->cut_short = "its callers are mixed with another process's";
    trace_restart_stack(trace);
    trace->is_mixed = false;
}

static void glog_finish(struct trace *trace)
{
    if (trace->is_mixed && trace->is_place_certain)
        instruction_keep_alone(trace);
    if (trace->stage == AFTER_SIGNAL)
        handler_drop(trace);
    else if (trace->label)
        message_place(trace);
    trace->is_mixed |= trace->stage == AFTER_MESSAGE && !starts_in_logging(trace->stack);
    trace->is_doubtful = true;
    FOR_EACH (frame, trace->stack)
        trace->is_doubtful &= !frame->function;
}

const struct dialect glog_dialect = {"*** |    @ ", 8, false, glog_begin, glog_next, glog_finish};
