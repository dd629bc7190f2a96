// The dumps of Python's faulthandler, and of a fatal error in the interpreter. `number` says that the current thread
// has come.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

// The words are faulthandler's own names for the signals.
static enum line_fit fatal_error_read(struct trace *trace, const char *reason)
{
    static const char *const signals[][2] = {
        {"Segmentation fault", "SIGSEGV"},      {"Aborted", "SIGABRT"},  {"Floating point exception", "SIGFPE"},
        {"Floating-point exception", "SIGFPE"}, {"Bus error", "SIGBUS"}, {"Illegal instruction", "SIGILL"}};
    trace_announce(trace, ANNOUNCED_FATAL_ERROR, "fatal Python error", arena_strdup(trace->arena, reason));
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (text_equal(reason, signals[i][0]))
            trace_set_signal(trace, signals[i][1], NULL);
    trace->stack = NULL;
    trace->is_doubtful = true; // unless a current thread follows, one without Python frames has failed
    return LINE_TAKEN;
}

// The current thread is the report's. Without one, as after a timeout, that is the last: the main thread.
static enum line_fit thread_start(struct trace *trace, const char *line)
{
    struct threads *threads = &trace->report->threads;
    bool is_current = text_contains(line, "Current thread 0x") || text_contains(line, "Stack (most");
    if (threads->count >= THREADS_MAX && !is_current) {
        trace_start_stack(trace, NULL);
        return LINE_TAKEN;
    }
    if (is_current && trace->number)
        return LINE_UNRELATED; // another dump
    struct thread *thread = threads->count == 1 && !threads->items[0].frames.count && !trace->number
                                ? threads->items
                                : VECTOR_PUSH(trace->arena, threads, {0});
    if (!trace->number) {
        FOR_EACH (other, threads)
            other->crashed = other == thread;
    }
    trace->number |= is_current;
    trace->is_doubtful &= !is_current;
    trace_start_stack(trace, &thread->frames);
    return LINE_TAKEN;
}

// faulthandler writes ASCII, with \xNN, \uNNNN or \UNNNNNNNN for any other character.
static const char *escapes_undo(struct arena *arena, const char *text)
{
    struct buffer plain = buffer_in(arena);
    for (const char *at = text; *at; at++) {
        size_t digits = text_starts(at, "\\x") ? 2 : text_starts(at, "\\u") ? 4 : text_starts(at, "\\U") ? 8 : 0;
        if (!digits || strspn(at + 2, HEX_DIGITS) < digits) {
            buffer_add_bytes(&plain, at, 1);
            continue;
        }
        text_add_character(&plain, (uint32_t)hex_number(arena_strndup(arena, at + 2, digits)));
        at += digits + 1;
    }
    return plain.text;
}

static enum line_fit dump_next(struct trace *trace, const char *line)
{
    struct frame frame;
    if (text_contains(line, "Extension modules: "))
        return LINE_LAST;
    if (text_contains(line, "C stack trace (most recent call first)") || text_contains(line, "  Binary file \"")) {
        trace_start_stack(trace, NULL);
        return LINE_TAKEN;
    }
    if (text_ends(line, "(most recent call first):"))
        return thread_start(trace, line);
    if (!python_frame_parse(trace->arena, line, &frame) || text_contains(line, ", in "))
        return LINE_UNRELATED;
    frame.file = escapes_undo(trace->arena, frame.file);
    frame.function = escapes_undo(trace->arena, frame.function);
    trace_add_frame(trace, frame);
    return LINE_TAKEN;
}

static enum line_fit dump_begin(struct trace *trace, const char *line)
{
    static const char opening[] = "Fatal Python error: ";
    const char *reason = text_after(strstr(line, opening), opening);
    if (reason)
        return fatal_error_read(trace, reason);
    trace_announce(trace, ANNOUNCED_STACK, "Python", NULL);
    return dump_next(trace, line);
}

const struct dialect faulthandler_dialect = {
    "Fatal Python error: |(most recent call first):", 8, false, dump_begin, dump_next, NULL};
