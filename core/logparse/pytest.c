// pytest's own tracebacks, long and short, which list the innermost frame last. `number` is the width of the log's
// prefix, and `label` the function whose place is to come.
#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <string.h>

enum { SOURCE_LINES_PATIENCE = 400, SOURCE_INDENT = 4 };

struct reading {
    const char *exception; // the first line of it that has been seen since the last frame or link
    const char *marked;    // the line of source that the long form points at
    bool awaits_source;    // the short form quotes it under the place
    bool is_ended;
};

// "____ test_port[1] ____", or "__ ERROR at setup of test_port __"
static const char *heading_name(struct arena *arena, const char *line, int *width)
{
    static struct pattern pattern = {.text = "^(|.*[ \t])_+ ([^_ ].*|_.*[^_ ].*) _+$"};
    struct match match;
    if (!text_ends(line, "_") || !pattern_match(&pattern, arena, line, &match))
        return NULL;
    *width = (int)strlen(match.groups[1]);
    const char *name = match.groups[2];
    const char *of = text_starts(name, "ERROR at ") ? line_after(name, " of ") : text_after(name, "ERROR collecting ");
    return of ? of : name;
}

static enum line_fit pytest_begin(struct trace *trace, const char *line)
{
    const char *name = heading_name(trace->arena, line, &trace->number);
    if (!name)
        return LINE_UNRELATED;
    trace->report->test = name;
    trace->state = ARENA_NEW(trace->arena, struct reading);
    trace->is_doubtful = true; // until its exception is named
    return LINE_TAKEN;
}

static void quotation_set(struct trace *trace, struct frame *frame, const char *text)
{
    frame->logged = ARENA_NEW(trace->arena, struct excerpt);
    frame->logged->first_line = frame->line;
    VECTOR_PUSH(trace->arena, &frame->logged->lines, text_trim(trace->arena, text));
}

// An assert that pytest has explained has no type before it, and is no error of ours.
static void exception_take(struct trace *trace, const char *text)
{
    const char *name, *message;
    trace->is_doubtful = !python_exception_parse(trace->arena, text, &name, &message) || text_equal(name, "Failed") ||
                         (text_equal(name, "AssertionError") && trace->stack->count == 1);
    if (trace->is_doubtful)
        return;
    trace->report->exception_type = name;
    trace->report->message = message;
    trace_announce(trace, ANNOUNCED_ERROR, "Python exception", message ? arena_strdup(trace->arena, text) : name);
}

// "shop/cart.py:12: in total" comes before its source. In the long form it has a type or nothing, and comes after.
static bool place_read(struct trace *trace, struct reading *reading, const char *text)
{
    static struct pattern pattern = {.text = "^([^ >].*):([0-9]+):( in (.+)| [[:alpha:]_][[:alnum:]_.]*|)$"};
    struct match match;
    if (!pattern_match(&pattern, trace->arena, text, &match) || text_contains(match.groups[1], " = "))
        return false;
    bool is_short = match.groups[4];
    struct frame frame = {.language = "python",
                          .file = match.groups[1],
                          .line = decimal_number(match.groups[2]),
                          .function = is_short ? match.groups[4] : trace->label};
    if (!is_short && reading->marked)
        quotation_set(trace, &frame, reading->marked);
    python_frame_prepend(trace, frame);
    if (reading->exception && !is_short)
        exception_take(trace, reading->exception);
    *reading = (struct reading){.awaits_source = is_short, .is_ended = reading->exception && !is_short};
    trace->label = NULL;
    return true;
}

// The long form starts each function's source at its heading.
static void source_read(struct trace *trace, struct reading *reading, const char *text)
{
    const char *code = text + SOURCE_INDENT, *heading = text_after(code, "def ");
    heading = heading ? heading : text_after(code, "async def ");
    if (reading->awaits_source)
        quotation_set(trace, trace->stack->items, code);
    else if (heading && !trace->label)
        trace->label = arena_strndup(trace->arena, heading, strcspn(heading, "([ "));
    else if (trace->label && !reading->marked && (is_identifier_byte(*code) || *code == '@'))
        trace->label = "<module>"; // only a module goes on at the margin
    if (*text == '>')
        reading->marked = arena_strdup(trace->arena, code);
    reading->awaits_source = false;
}

static bool is_link(const char *text)
{
    return text_equal(text, "During handling of the above exception, another exception occurred:") ||
           text_equal(text, "The above exception was the direct cause of the following exception:");
}

static enum line_fit pytest_next(struct trace *trace, const char *line)
{
    struct reading *reading = trace->state;
    const char *text = strlen(line) > (size_t)trace->number ? line + trace->number : "";
    if (heading_name(trace->arena, line, &(int){0}))
        return LINE_UNRELATED;
    if (text_starts(text, "====") || text_starts(text, "----")) { // what follows may have a traceback of its own
        trace->patience = 1;
        return LINE_UNRELATED;
    }
    if (is_link(text) && trace->stack->count) {
        python_chain_extend(trace);
        trace->state = ARENA_NEW(trace->arena, struct reading);
        trace->is_doubtful = true;
        trace->patience = SOURCE_LINES_PATIENCE;
        return LINE_TAKEN;
    }
    if (text_equal(text, "E") || text_starts(text, "E   ")) {
        bool is_after_short_frame = trace->stack->count && !reading->marked;
        if (!reading->exception && is_after_short_frame)
            exception_take(trace, text_trim(trace->arena, text + 1));
        reading->exception = reading->exception ? reading->exception : text_trim(trace->arena, text + 1);
        reading->is_ended = is_after_short_frame;
        return LINE_TAKEN;
    }
    if (reading->is_ended) {
        trace->patience = 3; // a link stands between two empty lines
        return LINE_UNRELATED;
    }
    if (text_starts(text, "    ") || text_starts(text, ">   ")) {
        source_read(trace, reading, text);
        return LINE_TAKEN;
    }
    return place_read(trace, reading, text) ? LINE_TAKEN : LINE_UNRELATED;
}

const struct dialect pytest_dialect = {"_ ", SOURCE_LINES_PATIENCE, false, pytest_begin, pytest_next, NULL};
