// HotSpot's fatal error: the banner on its output, which has one frame, and the hs_err file, which has the whole stack.
// `state` is the address of the instruction that got the signal.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// Registers, memory and events lie between the stack and the list of mappings.
enum { PATIENCE_IN_FILE = 5000, SMALLEST_PAGE = 4096 };
enum stage { IN_BANNER, IN_FILE, IN_NATIVE_FRAMES, IN_JAVA_FRAMES, IN_MAPPINGS };

static bool is_platform_class(const char *name)
{
    static const char *const packages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
    return text_starts_any(name, packages, COUNT_OF(packages));
}

static bool frame_parse(struct arena *arena, const char *line, bool is_innermost, struct frame *frame)
{
    static struct pattern native = {
        .text = "(^| )[CV]  \\[([^]]+)\\+(0x[0-9a-f]+)\\](  (.+)\\+0x[0-9a-f]+)?(  \\(.*\\))?$"};
    static struct pattern java = {.text = "(^| )(j |J [0-9]+%?( [cC][12]| jvmci)?) +([^ (]+)\\("};
    static struct pattern nameless = {.text = "(^| )(v  ~|C  0x|V  0x)"};
    struct match match;
    *frame = (struct frame){0};
    if (pattern_match(&native, arena, line, &match)) {
        frame->module = match.groups[2];
        frame->offset = hex_number(match.groups[3]) - !is_innermost;
        frame->offset_base = OFFSET_FROM_FIRST_MAPPING;
        frame->function = match.groups[5];
    } else if (pattern_match(&java, arena, line, &match)) {
        frame->function = match.groups[4];
        frame->module = is_platform_class(frame->function) ? JAVA_LIBRARY : JAVA_CODE;
    } else {
        return pattern_match(&nameless, arena, line, &match);
    }
    return true;
}

// After a jump to where there is no code, the list starts with the caller.
static bool frame_read(struct trace *trace, const char *line)
{
    const uint64_t *counter = trace->state;
    struct frame frame;
    if (!frame_parse(trace->arena, line, !trace->frame_count, &frame))
        return false;
    if (!trace->frame_count && counter && frame.offset && (*counter - frame.offset) % SMALLEST_PAGE) {
        trace_add_frame(trace, (struct frame){.address = *counter});
        frame.offset--;
    }
    trace_add_frame(trace, frame);
    return true;
}

static enum line_fit banner_read(struct trace *trace, const char *line)
{
    static struct pattern cause = {.text = "#  (.+), pid=([0-9]+), tid=([0-9]+|0x[0-9a-f]+)$"};
    static struct pattern signal = {.text = "^(SIG[A-Z]+) \\(0x[0-9a-f]+\\) at pc=(0x[0-9a-f]+)"};
    struct report *report = trace->report;
    struct match match;
    if (text_contains(line, "S U M M A R Y") || text_contains(line, "T H R E A D")) {
        trace->stage = IN_FILE;
        trace->patience = PATIENCE_IN_FILE;
        trace->has_last_line = true;
    } else if (!report->process.pid && pattern_match(&cause, trace->arena, line, &match)) {
        const char *what = match.groups[1];
        report->process.pid = decimal_number(match.groups[2]);
        trace_announce(trace, ANNOUNCED_FATAL_ERROR, "fatal error of the JVM", what);
        if (pattern_match(&signal, trace->arena, what, &match)) {
            int code = text_ends(what, "(sent by kill)") ? SI_USER : SIGNAL_CODE_UNKNOWN;
            trace_set_fault(trace, match.groups[1], code, NULL);
            trace->state = arena_copy(trace->arena, &(uint64_t){hex_number(match.groups[2])}, sizeof(uint64_t));
        }
    } else if (report->process.pid && !report->signal && !report->message && line_after(line, "#  ")) {
        report->seen.announcement.text = report->message = arena_strdup(trace->arena, line_after(line, "#  "));
    } else if (report->process.pid && !trace->frame_count && strchr(line, '#') && frame_read(trace, line)) {
        return LINE_TAKEN;
    } else if (!text_ends(line, "#") && !text_contains(line, "# ")) {
        return LINE_UNRELATED;
    }
    return LINE_TAKEN;
}

static bool signal_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "siginfo: si_signo: [0-9]+ \\((SIG[A-Z]+)\\), si_code: (-?[0-9]+) "
                                             "\\([^)]*\\)(, si_addr: (0x[0-9a-f]+))?"};
    struct match match;
    if (!text_contains(line, "siginfo: ") || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    trace_set_fault(trace, match.groups[1], (int)strtol(match.groups[2], NULL, 10), match.groups[4]);
    const uint64_t *counter = trace->state;
    if (counter && match.groups[4] && *counter == hex_number(match.groups[4]))
        trace->report->seen.fault.access = ACCESS_JUMP;
    return true;
}

// Frames name a library by its file's name alone.
static bool mapping_read(struct trace *trace, const char *line)
{
    const char *fields = line_after(line, " r-xp ");
    const char *path = fields ? strchr(fields, '/') : NULL;
    if (!path)
        return false;
    FOR_EACH (frame, trace->stack)
        if (text_equal(frame->module, path_name(path)))
            frame->module = arena_strdup(trace->arena, path);
    if (text_equal(path_name(path), "java"))
        trace->report->process.executable = arena_strdup(trace->arena, path);
    return true;
}

static size_t first_java_frame(const struct frames *frames)
{
    size_t index = 0;
    while (index < frames->count && !text_equal(frames->items[index].module, JAVA_CODE) &&
           !text_equal(frames->items[index].module, JAVA_LIBRARY))
        index++;
    return index;
}

// The native list may lose its way in C code, and lack the Java frames or the first of them. Their own list is whole.
static enum line_fit jvm_next(struct trace *trace, const char *line)
{
    if (trace->stage == IN_BANNER)
        return banner_read(trace, line);
    if (trace->stage == IN_MAPPINGS && text_ends(line, "VM Arguments:"))
        return LINE_LAST;
    if (text_contains(line, "Native frames: (")) {
        trace_restart_stack(trace);
        trace_start_stack(trace, trace->stack);
        trace->stage = IN_NATIVE_FRAMES;
    } else if (text_contains(line, "Java frames: (")) {
        trace->stack->count = first_java_frame(trace->stack);
        trace->stage = IN_JAVA_FRAMES;
    } else if (signal_read(trace, line) || text_contains(line, "P R O C E S S")) {
        trace->stage = IN_FILE;
    } else if (text_ends(line, "Dynamic libraries:")) {
        trace->stage = IN_MAPPINGS;
    } else if (trace->stage == IN_MAPPINGS) {
        return mapping_read(trace, line) ? LINE_TAKEN : LINE_UNRELATED;
    } else if (trace->stage == IN_FILE || !frame_read(trace, line)) {
        return LINE_UNRELATED;
    }
    return LINE_TAKEN;
}

static enum line_fit jvm_begin(struct trace *trace, const char *line)
{
    trace->report->process.executable = "java";
    return text_ends(line, "# A fatal error has been detected by the Java Runtime Environment:") ? LINE_TAKEN
                                                                                                 : LINE_UNRELATED;
}

static void jvm_finish(struct trace *trace)
{
    const struct frames *frames = trace->stack;
    if (first_java_frame(frames) > 1 && frames->items[0].module &&
        !text_equal(frames->items[0].module, frames->items[1].module))
        report_note(trace->report,
                    "The JVM follows frame pointers, so the innermost function's caller may be missing.");
    trace->is_doubtful = !trace->report->process.pid;
}

const struct dialect jvm_dialect = {"A fatal error has been", 8, false, jvm_begin, jvm_next, jvm_finish};
