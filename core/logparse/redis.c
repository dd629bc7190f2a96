// The bug report of Redis and Valkey. Its frames are glibc's, but name the server by its process title, which has
// spaces. `number` is the width of the log's prefix.
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <stdlib.h>
#include <string.h>

enum stage { IN_HEADING, IN_STACKS, BEFORE_INSTRUCTION };

struct fault {
    const char *name, *address, *assertion, *panic;
    int code;
    uint64_t instruction;
};

static enum line_fit heading_read(struct trace *trace, const char *line)
{
    static struct pattern logged = {.text = "([0-9]+):[A-Z] [0-9]+ [A-Z][a-z]{2} [0-9: .]+ # (.*)"};
    static struct pattern crash = {.text = " crashed by signal: ([0-9]+)(, si_code: (-?[0-9]+))?"};
    static struct pattern assertion = {.text = "^==> [^ ]+ '(.*)' is not true$"};
    struct fault *fault = trace->state;
    struct match match;
    if (!pattern_match(&logged, trace->arena, line, &match))
        return LINE_UNRELATED;
    const char *text = match.groups[2], *rest;
    trace->report->process.pid = decimal_number(match.groups[1]);
    if (pattern_match(&crash, trace->arena, text, &match)) {
        fault->name = signal_name(trace->arena, decimal_number(match.groups[1]));
        fault->code = match.groups[3] ? (int)strtol(match.groups[3], NULL, 10) : SIGNAL_CODE_UNKNOWN;
    } else if (pattern_match(&assertion, trace->arena, text, &match)) {
        fault->assertion = match.groups[1];
    } else if ((rest = text_after(text, "Accessing address: "))) {
        fault->address = rest;
    } else if ((rest = text_after(text, "Guru Meditation: "))) {
        fault->panic = rest;
    }
    return LINE_TAKEN;
}

// "./redis-server *:6379(main+0x280)[0x5633c2209180]"
static bool frame_parse(struct trace *trace, const char *text, struct frame *frame)
{
    const char *space = strchr(text, ' '), *symbol = strrchr(text, '(');
    bool has_title = space && symbol && space < symbol;
    if (has_title)
        text = arena_printf(trace->arena, "%.*s%s", (int)(space - text), text, symbol);
    if (!backtrace_frame_parse(trace->arena, text, frame))
        return false;
    if (has_title || text_equal(trace->label, "__libc_start_main"))
        trace->report->process.executable = frame->module;
    trace->label = frame->function;
    return true;
}

// Newer versions list every thread, and put a star after the one that failed.
static void thread_start(struct trace *trace, const struct match *heading)
{
    struct thread *thread = trace_start_thread(trace, heading->groups[3] != NULL);
    if (thread) {
        thread->tid = decimal_number(heading->groups[1]);
        thread->name = heading->groups[2];
    }
}

static enum line_fit stacks_read(struct trace *trace, const char *text)
{
    static struct pattern thread = {.text = "^([0-9]+) ([^ ]+)( \\*)?$"};
    struct fault *fault = trace->state;
    struct frame frame = {0};
    struct match match;
    if (text_starts(text, "------ "))
        return LINE_LAST;
    if (text_equal(text, "EIP:")) {
        trace->stage = BEFORE_INSTRUCTION;
    } else if (text_equal(text, "Backtrace:")) {
        trace->stage = IN_STACKS;
    } else if (pattern_match(&thread, trace->arena, text, &match)) {
        trace->stage = IN_STACKS;
        thread_start(trace, &match);
    } else if (!frame_parse(trace, text, &frame)) {
        return LINE_UNRELATED;
    } else if (trace->stage == BEFORE_INSTRUCTION) {
        fault->instruction = frame.address;
    } else {
        // The frames before the faulting instruction's are the handler's.
        if (frame.address == fault->instruction && trace->stack == report_frames(trace->report)) {
            trace_restart_stack(trace);
            frame.offset++;
            fault->instruction = 0;
        }
        trace_add_frame(trace, frame);
    }
    return LINE_TAKEN;
}

static enum line_fit redis_next(struct trace *trace, const char *line)
{
    static const char heading[] = "------ STACK TRACE ------";
    if (trace->stage != IN_HEADING)
        return strlen(line) > (size_t)trace->number ? stacks_read(trace, line + trace->number) : LINE_UNRELATED;
    if (!text_ends(line, heading))
        return heading_read(trace, line);
    trace->stage = IN_STACKS;
    trace->number = (int)(strlen(line) - strlen(heading));
    return LINE_TAKEN;
}

static enum line_fit redis_begin(struct trace *trace, const char *line)
{
    trace->state = ARENA_NEW(trace->arena, struct fault);
    return text_contains(line, " BUG REPORT START: Cut & paste") ? LINE_TAKEN : LINE_UNRELATED;
}

// Old versions follow a failed check with a fault of their own making.
static void redis_finish(struct trace *trace)
{
    const struct fault *fault = trace->state;
    if (fault->assertion) {
        trace->report->message = arena_printf(trace->arena, "assertion failed: %s", fault->assertion);
        trace_announce(trace, ANNOUNCED_ASSERTION, "assertion failed", trace->report->message);
    } else if (fault->panic) {
        trace_announce(trace, ANNOUNCED_FATAL_ERROR, "panic", trace->report->message = fault->panic);
    } else if (fault->name) {
        trace_set_fault(trace, fault->name, fault->code, fault->address);
    } else {
        trace->is_doubtful = true;
    }
}

const struct dialect redis_dialect = {"BUG REPORT START", 24, true, redis_begin, redis_next, redis_finish};
