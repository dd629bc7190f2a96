// Go's panics, fatal errors and signals. A frame has two lines: the call, then its place. `label` is the last call.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <stdlib.h>
#include <string.h>

enum stage { IN_HEADING, IN_GOROUTINE };

// A message may have many lines.
enum { PATIENCE_IN_HEADING = 40, PATIENCE_IN_STACKS = 8, PREFIX_UNKNOWN = -1 };

// Go prints at most 100 frames, hidden ones included, and does not always say that there were more.
enum { DEEP_STACK_FRAMES = 90 };

struct failure {
    int prefix_width;   // of the first line
    int repeats;        // how often the last panic was recovered and raised again, as `go test` does
    int earlier_panics; // each has a frame below the last one's deferred functions
    int goroutines;
    bool is_panic, was_recovered; // the last panic so far
    bool is_handled;              // the program has recovered, and printed this itself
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

static bool stack_has_users_frame(const struct frames *frames)
{
    FOR_EACH (frame, frames)
        if (!frame->module)
            return true;
    return false;
}

// Above the panic's own place lie the frames that raise it, and the deferred functions that have raised it again.
static void raising_frames_drop(struct trace *trace, const char *function)
{
    struct failure *failure = trace->state;
    if (trace->stack != report_frames(trace->report) || !text_among(function, "panic runtime.sigpanic"))
        return;
    bool is_below_deferred = text_equal(function, "panic") && trace->frame_count > 1;
    if (is_below_deferred && failure->is_panic && stack_has_users_frame(trace->stack))
        failure->is_handled |= failure->earlier_panics-- <= 0;
    bool is_repeated = is_below_deferred && failure->repeats > 0;
    failure->repeats -= is_repeated;
    if (is_repeated || !stack_has_users_frame(trace->stack))
        trace_restart_stack(trace);
}

// Other stacks end with where their goroutine was created.
static bool may_end_stack(const struct trace *trace, const char *function)
{
    return text_among(function, "main.main runtime.main runtime.goexit") || text_contains(function, ".init") ||
           trace->frame_count >= DEEP_STACK_FRAMES;
}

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
    raising_frames_drop(trace, trace->label);
    trace->awaits_frames = trace->stack == report_frames(trace->report) && !may_end_stack(trace, trace->label);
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
    struct match match;
    if (!text_contains(line, "goroutine ") || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    // The runtime starts its message on a new line. Otherwise the words were some other text's.
    int width = (int)(strlen(line) - strlen(match.groups[0]));
    if (trace->stage == IN_HEADING && failure->prefix_width != PREFIX_UNKNOWN && failure->prefix_width != width)
        return false;
    const char *name = arena_printf(trace->arena, "goroutine %s", match.groups[1]);
    trace->is_mixed |= text_equal(name, report_thread(trace->report)->name); // no process lists it twice
    struct thread *thread = NULL;
    if (decimal_number(match.groups[1]))
        thread = trace_start_thread(trace, failure->goroutines++ == 0);
    else
        trace_start_stack(trace, NULL);
    if (thread)
        thread->name = name;
    trace->stage = IN_GOROUTINE;
    trace->awaits_frames = true;
    trace->patience = PATIENCE_IN_STACKS;
    trace->label = NULL;
    return true;
}

// It ends a message's last line.
static void remark_read(struct failure *failure, const char *line)
{
    const char *remark = last_of(line, " [recovered");
    bool was_raised_again = text_contains(remark, "repanicked");
    failure->was_recovered |= remark != NULL;
    failure->repeats += was_raised_again;
    failure->earlier_panics += was_raised_again;
}

// Each further panic came while the one before was under way, and the last is the one that ended the program.
static void panic_read(struct trace *trace, const char *text)
{
    struct failure *failure = trace->state;
    struct report *report = trace->report;
    const char *remark = last_of(text, " [recovered");
    const char *message = arena_strndup(trace->arena, text, remark ? (size_t)(remark - text) : strlen(text));
    bool is_repeated = failure->was_recovered && text_equal(message, report->message);
    if (report->message && !is_repeated)
        report_note(report, "It came during an earlier panic: %s", report->message);
    failure->repeats = is_repeated ? failure->repeats + 1 : 0;
    failure->earlier_panics += failure->is_panic;
    failure->was_recovered = false;
    failure->is_panic = true;
    remark_read(failure, text);
    trace_announce(trace, ANNOUNCED_EXCEPTION, "Go panic", report->message = message);
}

// A signal that an earlier panic came from is printed too.
static bool may_come_from_signal(const struct trace *trace)
{
    const struct failure *failure = trace->state;
    return !failure->is_panic || text_starts(trace->report->message, "runtime error: invalid memory address") ||
           text_starts(trace->report->message, "runtime error: integer divide");
}

static enum line_fit heading_read(struct trace *trace, const char *line)
{
    static struct pattern signal = {.text = "\\[signal (SIG[A-Z]+): .* code=(0x[0-9a-f]+) addr=(0x[0-9a-f]+) pc="};
    const char *later = line_after(line, "\tpanic: ");
    struct match match;
    if (later) {
        panic_read(trace, later);
    } else if (pattern_match(&signal, trace->arena, line, &match)) {
        if (may_come_from_signal(trace))
            trace_set_fault(trace, match.groups[1], (int)hex_number(match.groups[2]), match.groups[3]);
    } else if (text_ends(line, "runtime stack:")) {
        trace->stage = IN_GOROUTINE;
        trace_start_stack(trace, NULL);
    } else {
        remark_read(trace->state, line);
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
    const char *panic = strstr(line, "panic: "), *fatal = strstr(line, "fatal error: ");
    struct failure *failure = trace->state = ARENA_NEW(trace->arena, struct failure);
    trace->is_doubtful = true; // until a goroutine has a frame
    failure->prefix_width = panic || fatal ? (int)((panic ? panic : fatal) - line) : PREFIX_UNKNOWN;
    if (panic) {
        panic_read(trace, panic + strlen("panic: "));
    } else if (fatal) {
        trace->report->message = arena_strdup(trace->arena, fatal + strlen("fatal error: "));
        trace_announce(trace, ANNOUNCED_FATAL_ERROR, "fatal Go error", trace->report->message);
    } else if (!signal_read(trace, line)) {
        return LINE_UNRELATED;
    }
    return LINE_TAKEN;
}

// One that waits for a subtest, or for its turn, is not to blame.
static bool is_running_test(const struct frames *frames)
{
    return frames_find(frames, frames->count, "testing.tRunner") && stack_has_users_frame(frames) &&
           !frames_find(frames, frames->count, "testing.(*T).Run testing.(*T).Parallel testing.runTests");
}

// The alarm of `go test` has a goroutine of its own.
static void timed_out_test_blame(struct trace *trace)
{
    struct report *report = trace->report;
    struct thread *test = NULL;
    int running = 0;
    FOR_EACH (thread, &report->threads)
        if (is_running_test(&thread->frames) && running++ == 0)
            test = thread;
    if (!test)
        return;
    if (running > 1)
        report_note(report, "%d tests were running, and the log does not say which of them took the time.", running);
    report_thread(report)->crashed = false;
    test->crashed = true;
    report->origins.count = 0;
    trace_announce(trace, ANNOUNCED_TIMEOUT, "test timed out", report->message);
}

// A program that prints its own stack has not failed, whatever it has said before.
static void go_finish(struct trace *trace)
{
    const struct failure *failure = trace->state;
    const struct frames *frames = report_frames(trace->report);
    trace->is_doubtful |= failure->is_handled;
    trace->is_doubtful |= frames_find(frames, 1, "runtime/debug.Stack runtime/pprof.writeGoroutineStacks") != NULL;
    if (frames->count >= DEEP_STACK_FRAMES)
        report_note(trace->report, "Go prints at most 100 frames, so this stack may be deeper.");
    if (frames_find(frames, 1, "testing.(*M).startAlarm.func1"))
        timed_out_test_blame(trace);
}

const struct dialect go_dialect = {
    "panic: |fatal error: |PC=0x", PATIENCE_IN_HEADING, false, go_begin, go_next, go_finish};
