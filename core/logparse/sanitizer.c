// AddressSanitizer, ThreadSanitizer, UndefinedBehaviorSanitizer and their kin, symbolized or not.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { THREADS_MAX = 8 };

// Removes " (opening…)" from the end of `text`, and returns what was inside.
static char *parenthesis_cut(char *text, const char *opening)
{
    char *open = text_ends(text, ")") ? strrchr(text, '(') : NULL;
    if (!open || (open > text && open[-1] != ' ') || !text_starts(open + 1, opening))
        return NULL;
    text[strlen(text) - 1] = '\0';
    open[open > text ? -1 : 0] = '\0';
    return open + 1 + strlen(opening);
}

// "function file:line:column", where both may hold spaces. An absolute path starts at its slash.
static void function_and_place_read(struct arena *arena, char *text, struct frame *frame)
{
    char *space = strstr(text, " /");
    if (!space)
        space = strrchr(text, ' ');
    if (space && !text_ends(text, ")") && strpbrk(space, "./<")) {
        *space = '\0';
        if (space[1] != '<')
            frame_set_place(arena, frame, space + 1);
    }
    frame->function = *text && !text_equal(text, "<null>") ? text : NULL;
}

static bool frame_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "(^| )#([0-9]+) +(0x[0-9a-f]+ *)?(in )?(.*)$"};
    struct match match;
    if (!strchr(line, '#') || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    // A runner's own prefix may be a number behind a hash.
    if (!match.groups[3] && strstr(match.groups[5], " #") && frame_read(trace, match.groups[5]))
        return true;
    struct frame frame = {.address = hex_number(match.groups[3])};
    char *rest = (char *)match.groups[5];
    frame.build_id = parenthesis_cut(rest, "BuildId: ");
    char *plus = text_ends(rest, ")") ? strrchr(rest, '+') : NULL;
    char *module = text_starts(plus, "+0x") ? parenthesis_cut(rest, "") : NULL;
    if ((!module && !match.groups[3]) || (decimal_number(match.groups[2]) != trace->frame_count &&
                                          !text_equal(match.groups[2], "0") && !trace->frame_count))
        return false;
    if (module && plus > module) {
        *plus = '\0';
        frame.module = module;
        frame.offset = hex_number(plus + 1);
    }
    parenthesis_cut(rest, "<unknown module>");
    function_and_place_read(trace->arena, rest, &frame);
    if (text_equal(match.groups[2], "0") && trace->frame_count)
        trace_start_stack(trace, NULL); // one that no heading announced
    trace_add_frame(trace, frame);
    return true;
}

static enum line_fit sanitizer_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "(==([0-9]+)==)? *(ERROR|WARNING): ([A-Za-z]+Sanitizer): (.*)$"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    char *what = (char *)match.groups[5];
    const char *pid = parenthesis_cut(what, "pid=");
    trace->report->process.pid = decimal_number(pid ? pid : match.groups[2]);
    trace->report->message = arena_strdup(trace->arena, what);
    static const char *const tails[] = {" on address", " on unknown address", " on 0x", " at pc", " in thread", " (pc",
                                        ": 0x",        ": memory ranges"};
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        if (strstr(what, tails[i]))
            *strstr(what, tails[i]) = '\0';
    trace_conclude(trace, "sanitizer", match.groups[4], what);
    return LINE_TAKEN;
}

static bool access_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "(Previous )?([Aa]tomic )?(READ|WRITE|[Rr]ead|[Ww]rite) of size ([0-9]+) "
                                             "at .*(thread T[0-9]+|main thread)"};
    struct report *report = trace->report;
    struct match match;
    if (!strstr(line, " of size ") || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    const char *access = arena_printf(trace->arena, "%s of %s", (match.groups[3][0] | 0x20) == 'r' ? "read" : "write",
                                      text_count(trace->arena, (unsigned)decimal_number(match.groups[4]), "byte"));
    if (!trace->label) {
        trace->label = text_after(match.groups[5], "thread ") ? match.groups[5] + strlen("thread ") : "T0";
        report->summary = arena_printf(trace->arena, "%s: %s", report->summary, access);
    } else if (report->threads.count < THREADS_MAX) {
        report_detail(report, "It races with a %s by %s, shown below as the other thread.", access, match.groups[5]);
        trace_start_stack(trace, &VECTOR_PUSH(trace->arena, &report->threads, {.name = match.groups[5]})->frames);
    }
    return true;
}

static bool heading_read(struct trace *trace, const char *line)
{
    const char *located = strstr(line, " is located "), *leak = strstr(line, "Direct leak of ");
    if (strstr(line, "freed by thread")) {
        trace_start_origin(trace, "freed");
    } else if (strstr(line, "allocated by ")) {
        trace_start_origin(trace, "allocated");
    } else if (strstr(line, "Thread T") && strstr(line, " created by ")) {
        trace_start_stack(trace, NULL);
        if (trace->label && strstr(line, arena_printf(trace->arena, "Thread %s ", trace->label)))
            trace_start_origin(trace, "thread-created");
    } else if (leak && !trace->label) {
        trace->label = "";
        trace->report->summary =
            arena_printf(trace->arena, "leak of %.*s, allocated here",
                         (int)strcspn(leak + strlen("Direct leak of "), ")") + 1, leak + strlen("Direct leak of "));
    } else if (located && !trace->report->details.count) {
        report_detail(trace->report, "The address%.*s.",
                      (int)(strstr(located, " [0x") ? strstr(located, " [0x") - located : (long)strlen(located)),
                      located);
    } else {
        return strstr(line, " leak of ") || strstr(line, "Sanitizer can not provide") ||
               strstr(line, "The signal is caused by");
    }
    return true;
}

static enum line_fit sanitizer_next(struct trace *trace, const char *line)
{
    if (strstr(line, "SUMMARY: ") && strstr(line, "Sanitizer"))
        return LINE_LAST;
    return frame_read(trace, line) || access_read(trace, line) || heading_read(trace, line) ? LINE_TAKEN
                                                                                            : LINE_UNRELATED;
}

const struct dialect sanitizer_dialect = {"Sanitizer: ", 50, sanitizer_begin, sanitizer_next};

static enum line_fit ubsan_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "([^ ]+:[0-9]+(:[0-9]+)?): runtime error: (.*)$"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    struct frame frame = {0};
    frame_set_place(trace->arena, &frame, match.groups[1]);
    trace_conclude(trace, "sanitizer", "UndefinedBehaviorSanitizer", trace->report->message = match.groups[3]);
    trace_add_frame(trace, frame);
    trace->frame_count = 0;
    return LINE_TAKEN;
}

static enum line_fit ubsan_next(struct trace *trace, const char *line)
{
    if (strstr(line, "SUMMARY: UndefinedBehaviorSanitizer"))
        return LINE_LAST;
    bool is_first = trace->stack && !trace->frame_count;
    if (!frame_read(trace, line))
        return LINE_UNRELATED;
    // The stack's first frame is the place again, with its function.
    struct frames *stack = trace->stack;
    if (is_first && stack && stack->count == 2) {
        stack->items[1].column =
            stack->items[0].line == stack->items[1].line ? stack->items[0].column : stack->items[1].column;
        stack->items[0] = stack->items[--stack->count];
    }
    return LINE_TAKEN;
}

const struct dialect ubsan_dialect = {"runtime error: ", 5, ubsan_begin, ubsan_next};
