// AddressSanitizer, ThreadSanitizer, UndefinedBehaviorSanitizer and their kin, symbolized or not.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <stdlib.h>
#include <string.h>

enum stage { IN_TRACE, AT_OWNING_FRAME };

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

// What follows the frame's number. A runner's prefix may be a number behind a hash too, but then seconds follow it.
static const char *frame_text(const char *line, int *number)
{
    const char *text = frame_number_find(line, number);
    if (text && !text_starts(text, "0x") && strspn(text, DIGITS))
        text = frame_number_find(text, number);
    return text && *text != ' ' ? text : NULL;
}

static bool frame_read(struct trace *trace, const char *line)
{
    int number = 0;
    const char *text = frame_text(line, &number);
    if (!text || (number && (number < trace->frame_count || !trace->frame_count)))
        return false;
    struct frame frame = {0};
    bool has_address = text_starts(text, "0x");
    if (has_address) {
        frame.address = hex_number(text);
        text += 2 + strspn(text + 2, HEX_DIGITS);
        text += strspn(text, " ");
        // Assembly may have a line, and no function.
        text = text_starts(text, "in ")
                   ? text + strlen("in ")
                   : arena_printf(trace->arena, "%s%s", *text && *text != '(' ? "<null> " : "", text);
    }
    char *rest = arena_strdup(trace->arena, text);
    frame.build_id = parenthesis_cut(rest, "BuildId: ");
    char *plus = text_ends(rest, ")") ? strrchr(rest, '+') : NULL;
    char *module = text_starts(plus, "+0x") ? parenthesis_cut(rest, "") : NULL;
    if (!module && !has_address)
        return false;
    if (module && plus > module) {
        *plus = '\0';
        frame.module = module;
        frame.offset = hex_number(plus + 1);
    }
    parenthesis_cut(rest, "<unknown module>");
    function_and_place_read(trace->arena, rest, &frame);
    if (trace->stage == AT_OWNING_FRAME)
        trace->report->seen.location.function = frame.function;
    trace->stage = IN_TRACE;
    if (!number && trace->frame_count)
        trace_start_stack(trace, NULL); // one that no heading announced
    if (trace->stack && number > trace->frame_count)
        report_note(trace->report, "Some frames of this trace are missing from the log.");
    trace->frame_count = number;
    trace_add_frame(trace, frame);
    return true;
}

static void tails_cut(char *text, const char *const *tails, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *tail = strstr(text, tails[i]);
        if (tail)
            *tail = '\0';
    }
}

static enum tool tool_named(const char *name)
{
    if (text_equal(name, "LeakSanitizer"))
        return TOOL_LEAK_SANITIZER;
    return text_equal(name, "UndefinedBehaviorSanitizer") ? TOOL_UBSAN : TOOL_SANITIZER;
}

static enum line_fit sanitizer_begin(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "(==([0-9]{1,9})==)?(ERROR|WARNING): ([A-Za-z]{1,24}Sanitizer): (.*)$"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, line, &match))
        return LINE_UNRELATED;
    char *what = (char *)match.groups[5];
    const char *pid = parenthesis_cut(what, "pid=");
    trace->report->process.pid = decimal_number(pid ? pid : match.groups[2]);
    trace->report->message = arena_strdup(trace->arena, what);
    static const char *const tails[] = {" on address", " on unknown address", " on 0x", " at pc", " in thread", " (pc",
                                        ": 0x",        ": memory ranges"};
    tails_cut(what, tails, COUNT_OF(tails));
    const char *address = strstr(trace->report->message, " on unknown address 0x");
    trace_announce(trace, ANNOUNCED_CHECK, match.groups[4], what);
    if (address)
        trace->report->seen.announcement.address = KNOWN(hex_number(address + strlen(" on unknown address ")));
    trace->report->tool = tool_named(match.groups[4]);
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
    struct seen_announcement *said = &report->seen.announcement;
    enum access access = strchr("Rr", *match.groups[3]) ? ACCESS_READ : ACCESS_WRITE;
    if (!trace->label) {
        trace->label = text_after(match.groups[5], "thread ") ? match.groups[5] + strlen("thread ") : "T0";
        said->access = access;
        said->size = KNOWN(decimal_number(match.groups[4]));
    } else if (report->threads.count < THREADS_MAX) {
        said->rival = match.groups[5];
        said->rival_access = access;
        said->rival_size = KNOWN(decimal_number(match.groups[4]));
        trace_start_stack(trace, &VECTOR_PUSH(trace->arena, &report->threads, {.name = match.groups[5]})->frames);
    }
    return true;
}

// The first leak is the largest, and the report is about that one.
static void leak_read(struct trace *trace, const char *size)
{
    struct seen_announcement *said = &trace->report->seen.announcement;
    said->has_more_leaks = said->what == ANNOUNCED_LEAK;
    said->size = said->has_more_leaks ? said->size : KNOWN(strtoull(size, NULL, 10));
    said->what = ANNOUNCED_LEAK;
}

// Of the frame's locals, it marks the one that was meant, or the nearest.
static bool variable_read(struct trace *trace, const char *line)
{
    static struct pattern pattern = {.text = "'([^']+)'.* <== Memory access at offset [0-9]+ (.+) this variable"};
    struct seen_location *location = &trace->report->seen.location;
    struct match match;
    if (!strstr(line, " <== ") || !pattern_match(&pattern, trace->arena, line, &match))
        return false;
    if (!location->variable) {
        location->variable = match.groups[1];
        location->relation = match.groups[2];
    }
    return true;
}

static bool heading_read(struct trace *trace, const char *line)
{
    const char *located = strstr(line, " is located "), *leak = strstr(line, "irect leak of ");
    if (strstr(line, "freed by thread T")) {
        trace_start_origin(trace, ROLE_FREED);
    } else if (strstr(line, "allocated by thread T") || strstr(line, "allocated by main thread")) {
        trace_start_origin(trace, ROLE_ALLOCATED);
    } else if (strstr(line, "Thread T") && strstr(line, " created by ")) {
        if (text_equal(trace->report->seen.announcement.text, "thread leak"))
            return true; // this is its only stack
        trace_start_stack(trace, NULL);
        if (trace->label && strstr(line, arena_printf(trace->arena, "Thread %s ", trace->label)))
            trace_start_origin(trace, ROLE_THREAD_CREATED);
    } else if (leak) {
        leak_read(trace, leak + strlen("irect leak of "));
    } else if (located && strstr(line, "0x") && !trace->report->seen.location.where) {
        char *where = arena_strdup(trace->arena, located);
        static const char *const tails[] = {" [0x", " at offset ", " (0x"};
        tails_cut(where, tails, COUNT_OF(tails));
        trace->report->seen.location = (struct seen_location){SEEN_IN_LOG, .text = where + 1};
        trace->stage = text_ends(line, " in frame") ? AT_OWNING_FRAME : IN_TRACE;
    } else {
        return strstr(line, "Sanitizer can not provide") || strstr(line, "The signal is caused by");
    }
    return true;
}

static enum line_fit sanitizer_next(struct trace *trace, const char *line)
{
    if (strstr(line, "SUMMARY: ") && strstr(line, "Sanitizer"))
        return LINE_LAST;
    bool is_read =
        frame_read(trace, line) || access_read(trace, line) || variable_read(trace, line) || heading_read(trace, line);
    return is_read ? LINE_TAKEN : LINE_UNRELATED;
}

const struct dialect sanitizer_dialect = {"Sanitizer: ", 200, true, sanitizer_begin, sanitizer_next, NULL};

// Other languages' tools write "file:line: runtime error: " too.
static bool is_from_ubsan(const struct frame *place, const char *message)
{
    static const char *const phrases[] = {"cannot be represented in type", "null pointer of type", "misaligned address",
                                          "shift exponent", "out of bounds for type"};
    if (!place->file || !place->line)
        return false;
    const char *dot = strrchr(path_name(place->file), '.');
    bool is_known = dot ? text_among(dot + 1, "c C cc cpp cxx c++ h H hh hpp hxx inc inl ipp tcc tpp m mm cu y l")
                        : strstr(place->file, "include/") != NULL;
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        is_known |= text_contains(message, phrases[i]);
    return is_known;
}

static enum line_fit ubsan_begin(struct trace *trace, const char *line)
{
    const char *mark = strstr(line, ": runtime error: ");
    if (!mark)
        return LINE_UNRELATED;
    const char *start = word_start(line, mark),
               *message = arena_strdup(trace->arena, mark + strlen(": runtime error: "));
    struct frame place = {0};
    frame_set_place(trace->arena, &place, arena_strndup(trace->arena, start, (size_t)(mark - start)));
    if (!is_from_ubsan(&place, message))
        return LINE_UNRELATED;
    trace_announce(trace, ANNOUNCED_CHECK, "UndefinedBehaviorSanitizer", trace->report->message = message);
    trace->report->tool = TOOL_UBSAN;
    // A stack may take this frame's place. The compiler's own word on the line still counts then.
    trace->report->culprit = arena_copy(trace->arena, &place, sizeof place);
    trace_add_frame(trace, place);
    trace->frame_count = 0;
    return LINE_TAKEN;
}

static enum line_fit ubsan_next(struct trace *trace, const char *line)
{
    if (strstr(line, "SUMMARY: UndefinedBehaviorSanitizer"))
        return LINE_LAST;
    if (strstr(line, ": note: ")) {
        trace->number = strstr(line, "0x") ? 2 : 0; // memory follows, and a caret
        return LINE_TAKEN;
    }
    bool is_first = trace->stack && !trace->frame_count;
    if (!frame_read(trace, line))
        return trace->number-- > 0 ? LINE_TAKEN : LINE_UNRELATED;
    if (is_first)
        trace->stack->items[0] = trace->stack->items[--trace->stack->count];
    return LINE_TAKEN;
}

const struct dialect ubsan_dialect = {"runtime error: ", 8, false, ubsan_begin, ubsan_next, NULL};
