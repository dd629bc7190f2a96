#include "core/logparse/dialect.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/source/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES_MAX = 512, ORIGINS_MAX = 16 };

bool pattern_match(struct pattern *pattern, struct arena *arena, const char *line, struct match *match)
{
    regmatch_t spans[GROUPS_MAX];
    if (!pattern->is_compiled)
        pattern->is_compiled = regcomp(&pattern->compiled, pattern->text, REG_EXTENDED) == 0;
    if (!pattern->is_compiled || regexec(&pattern->compiled, line, GROUPS_MAX, spans, 0) != 0)
        return false;
    for (int i = 0; i < GROUPS_MAX; i++)
        match->groups[i] = spans[i].rm_so < 0
                               ? NULL
                               : arena_strndup(arena, line + spans[i].rm_so, (size_t)(spans[i].rm_eo - spans[i].rm_so));
    return true;
}

uint64_t hex_number(const char *text)
{
    return text ? strtoull(text, NULL, 16) : 0;
}

int decimal_number(const char *text)
{
    unsigned long number = text ? strtoul(text, NULL, 10) : 0;
    return number < 1 << 29 ? (int)number : 0;
}

const char *line_after(const char *line, const char *mark)
{
    return text_after(strstr(line, mark), mark);
}

const char *last_of(const char *text, const char *part)
{
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, part)); at++)
        last = at;
    return last;
}

const char *frame_number_find(const char *text, int *number)
{
    for (const char *hash = text; (hash = strchr(hash, '#')); hash++) {
        size_t digits = strspn(hash + 1, DIGITS);
        if (digits && hash[1 + digits] == ' ') {
            *number = decimal_number(hash + 1);
            return hash + 2 + digits;
        }
    }
    return NULL;
}

const char *span_back(const char *start, const char *end, const char *set)
{
    while (end > start && strchr(set, end[-1]))
        end--;
    return end;
}

const char *word_start(const char *start, const char *end)
{
    while (end > start && end[-1] != ' ' && end[-1] != '\t')
        end--;
    return end;
}

void trace_start_stack(struct trace *trace, struct frames *stack)
{
    trace->stack = stack;
    trace->frame_count = 0;
}

struct thread *trace_start_thread(struct trace *trace, bool is_reports_own)
{
    struct threads *threads = &trace->report->threads;
    struct thread *thread = NULL;
    if (is_reports_own)
        thread = threads->items;
    else if (threads->count < THREADS_MAX)
        thread = VECTOR_PUSH(trace->arena, threads, {0});
    trace_start_stack(trace, thread ? &thread->frames : NULL);
    return thread;
}

void trace_start_origin(struct trace *trace, enum role role)
{
    bool is_wanted = !report_origin(trace->report, role) && trace->report->origins.count < ORIGINS_MAX;
    trace_start_stack(trace,
                      is_wanted ? &VECTOR_PUSH(trace->arena, &trace->report->origins, {.role = role})->frames : NULL);
}

void trace_add_frame(struct trace *trace, struct frame frame)
{
    // With its debug info installed, glibc's functions go by their inner names.
    if (text_starts(frame.function, "__GI_"))
        frame.function += strlen("__GI_");
    if (text_among(frame.function, "__libc_malloc __libc_calloc __libc_realloc __libc_free"))
        frame.function += strlen("__libc_");
    if (text_equal(frame.function, "gsignal")) // another name for the same code
        frame.function = "raise";
    if (trace->stack && trace->stack->count < FRAMES_MAX)
        VECTOR_PUSH(trace->arena, trace->stack, frame);
    else if (trace->stack)
        report_note(trace->report, "Only the first %d frames of a stack were read.", FRAMES_MAX);
    trace->frame_count++;
}

void trace_restart_stack(struct trace *trace)
{
    if (trace->stack)
        trace->stack->count = 0;
}

void trace_replace_innermost(struct trace *trace, size_t count, const struct frame *first)
{
    struct frames listed = *trace->stack;
    *trace->stack = (struct frames){0};
    if (first)
        trace_add_frame(trace, *first);
    for (size_t i = count; i < listed.count; i++)
        trace_add_frame(trace, listed.items[i]);
}

bool function_is_trampoline(const char *function)
{
    return text_among(function, "__restore_rt __kernel_rt_sigreturn _sigtramp");
}

bool frames_hold_place(const struct frames *frames, const struct frame *place)
{
    FOR_EACH (frame, frames)
        if (frame->file && frame->line == place->line && text_equal(path_name(frame->file), path_name(place->file)))
            return true;
    return false;
}

void frame_set_place(struct arena *arena, struct frame *frame, const char *place)
{
    char *file = arena_strdup(arena, place), *colon;
    for (int i = 0; i < 2 && (colon = strrchr(file, ':')) && colon[1] && !colon[1 + strspn(colon + 1, DIGITS)]; i++) {
        frame->column = frame->line;
        frame->line = decimal_number(colon + 1);
        *colon = '\0';
    }
    frame->file = *file ? path_normalise(arena, file) : NULL;
}

void frame_set_arguments(struct arena *arena, struct frame *frame, const char *arguments)
{
    struct tokens tokens = {0};
    line_tokens_add(arena, text_contains(arguments, "=0x0") ? arguments : NULL, 0, &tokens);
    for (size_t i = 1; i < tokens.count; i++) {
        size_t value = token_is(&tokens, i + 3, "@") ? i + 6 : i + 2; // this=this@entry=0x0
        if (token_is(&tokens, i - 1, "( ,") && token_is(&tokens, i + 1, "=") && !tokens.items[i + 1].follows_space &&
            token_is(&tokens, value, "0x0 0x0000000000000000"))
            VECTOR_PUSH(arena, &frame->null_arguments, tokens.items[i].text);
    }
}

bool python_frame_parse(struct arena *arena, const char *line, struct frame *frame)
{
    static struct pattern pattern = {.text = "File \"(.*)\", line ([0-9]+|\\?\\?\\?|None),? in (.+)$"};
    struct match match;
    if (!text_contains(line, "File \"") || !pattern_match(&pattern, arena, line, &match))
        return false;
    *frame = (struct frame){.language = "python",
                            .file = match.groups[1],
                            .line = decimal_number(match.groups[2]),
                            .function = match.groups[3]};
    return true;
}
