// Go's panics, fatal errors and signals. A frame has two lines: the call, then its place. `label` is the last call.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <stdlib.h>
#include <string.h>

enum stage { IN_HEADING, IN_GOROUTINE };

struct failure {
    bool has_other_panic; // a deferred function has panicked in its turn
    int goroutines;
};

static const char STANDARD_PACKAGES[] =
    "archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go "
    "hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime slices sort "
    "strconv strings sync syscall testing text time unicode unique vendor weak";

// Go may be installed anywhere, and -trimpath leaves only a package's own path.
static bool is_standard_library(struct arena *arena, const struct frame *frame)
{
    if (!frame->function)
        return false;
    const char *package = arena_strndup(arena, frame->function, strcspn(frame->function, "./"));
    const char *source = last_of(frame->file, "/src/"), *file = source ? source + strlen("/src/") : frame->file;
    const char *folder = arena_strndup(arena, file, strcspn(file, "/"));
    return (text_among(package, STANDARD_PACKAGES) || text_equal(package, "panic")) &&
           text_among(folder, STANDARD_PACKAGES);
}

// The frames above a panic's are deferred functions, which run after it.
static bool place_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "([^\t ]+\\.[a-z]+:[0-9]+)( \\+0x[0-9a-f]+)?( fp=.*| pc=.*)?$"};
    struct match match;
    if (!trace->label || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    const char *start = line + strlen(line) - strlen(match.groups[0]),
               *tab = memrchr(line, '\t', (size_t)(start - line));
    struct frame frame = {.function = trace->label};
    const char *path =
        tab ? arena_printf(trace->arena, "%.*s%s", (int)(start - tab - 1), tab + 1, match.groups[1]) : match.groups[1];
    frame_set_place(trace->arena, &frame, path);
    if (frame.file && is_standard_library(trace->arena, &frame))
        frame.module = GO_LIBRARY;
    trace_add_frame(trace, frame);
    if (text_among(trace->label, "panic runtime.sigpanic"))
        trace_restart_stack(trace);
    trace->label = NULL;
    trace->is_doubtful = false;
    return true;
}

static bool call_read(struct trace *trace, const char *line)
{
    static struct pattern call = {.text = "([^\t ]+\\.[^\t ]+|panic)\\([^()]*\\)$"};
    static struct pattern creation = {.text = "created by ([^ ]+)( in goroutine [0-9]+)?$"};
    struct match match;
    if (pattern_match(&creation, trace->arena, line, &match)) {
        if (trace->stack == report_frames(trace->report))
            trace_start_origin(trace, ROLE_THREAD_CREATED);
        else
            trace_start_stack(trace, NULL);
    } else if (!text_ends(line, ")") || !pattern_match(&call, trace->arena, line, &match)) {
        return false;
    }
    trace->label = match.groups[1];
    return true;
}

// The one that failed comes first, after the runtime's own stack if that was running.
static bool goroutine_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "goroutine ([0-9]+) (gp=[^[]*)?\\[.*\\]:$"};
    struct failure *failure = trace->state;
    struct threads *threads = &trace->report->threads;
    struct match match;
    if (!text_contains(line, "goroutine ") || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    struct thread *thread = NULL;
    if (decimal_number(match.groups[1]) && !failure->goroutines++)
        thread = threads->items;
    else if (decimal_number(match.groups[1]) && threads->count < THREADS_MAX)
        thread = VECTOR_PUSH(trace->arena, threads, {0});
    if (thread)
        thread->name = arena_printf(trace->arena, "goroutine %s", match.groups[1]);
    trace_start_stack(trace, thread ? &thread->frames : NULL);
    trace->stage = IN_GOROUTINE;
    trace->label = NULL;
    return true;
}

static const char *panic_message(struct arena *arena, const char *text)
{
    const char *recovered = last_of(text, " [recovered");
    return arena_strndup(arena, text, recovered ? (size_t)(recovered - text) : strlen(text));
}

static enum line_fit heading_read(struct trace *trace, const char *line)
{
    static struct pattern signal = {.text = "\\[signal (SIG[A-Z]+): .* code=(0x[0-9a-f]+) addr=(0x[0-9a-f]+) pc="};
    struct failure *failure = trace->state;
    const char *later = line_after(line, "\tpanic: ");
    struct match match;
    if (later) {
        failure->has_other_panic |= !text_equal(panic_message(trace->arena, later), trace->report->message);
    } else if (pattern_match(&signal, trace->arena, line, &match)) {
        if (!failure->has_other_panic)
            trace_set_fault(trace, match.groups[1], (int)hex_number(match.groups[2]), match.groups[3]);
    } else if (text_ends(line, "runtime stack:")) {
        trace->stage = IN_GOROUTINE;
        trace_start_stack(trace, NULL);
    } else {
        return LINE_UNRELATED;
    }
    return LINE_TAKEN;
}

static enum line_fit go_next(struct trace *trace, const char *line)
{
    if (goroutine_read(trace, line))
        return LINE_TAKEN;
    if (trace->stage == IN_HEADING)
        return heading_read(trace, line);
    return place_read(trace, line) || call_read(trace, line) ? LINE_TAKEN : LINE_UNRELATED;
}

// A signal in C code: "SIGSEGV: segmentation violation", then "PC=0x7f01 m=0 sigcode=1 addr=0x8".
static bool signal_read(struct trace *trace, const char *line)
{
    static struct pattern name = {.text = "(SIG[A-Z]+): [a-z/ -]+$"};
    static struct pattern details = {.text = "PC=0x[0-9a-f]+ m=[0-9]+ sigcode=([0-9]+)( addr=(0x[0-9a-f]+))?$"};
    struct match signal, match;
    if (!pattern_match(&details, trace->arena, line, &match) ||
        !pattern_match(&name, trace->arena, trace->previous_line, &signal))
        return false;
    trace_set_fault(trace, signal.groups[1], (int)strtoull(match.groups[1], NULL, 10), match.groups[3]);
    return true;
}

static enum line_fit go_begin(struct trace *trace, const char *line)
{
    const char *panic = line_after(line, "panic: "), *fatal = line_after(line, "fatal error: ");
    trace->state = ARENA_NEW(trace->arena, struct failure);
    trace->is_doubtful = true; // until a goroutine has a frame
    if (!panic && !fatal)
        return signal_read(trace, line) ? LINE_TAKEN : LINE_UNRELATED;
    trace->report->message = panic_message(trace->arena, panic ? panic : fatal);
    trace_conclude(trace, panic ? KIND_UNCAUGHT_EXCEPTION : KIND_ABORT, panic ? "Go panic" : "fatal Go error",
                   trace->report->message);
    return LINE_TAKEN;
}

const struct dialect go_dialect = {"panic: |fatal error: |PC=0x", 8, false, go_begin, go_next, NULL};
