#include "core/logparse/dialect.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"

#include <dlfcn.h>
#include <signal.h>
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

void trace_start_stack(struct trace *trace, struct frames *stack)
{
    trace->stack = stack;
    trace->frame_count = 0;
}

void trace_start_origin(struct trace *trace, const char *role)
{
    bool is_wanted = !report_origin(trace->report, role) && trace->report->origins.count < ORIGINS_MAX;
    trace_start_stack(trace,
                      is_wanted ? &VECTOR_PUSH(trace->arena, &trace->report->origins, {.role = role})->frames : NULL);
}

static bool is_libc_function(const char *function)
{
    static void *libc;
    if (!libc)
        libc = dlopen("libc.so.6", RTLD_LAZY);
    return function &&
           (text_starts(function, "__") || text_starts(function, "_IO_") || text_starts(function, "_int_") ||
            text_among(function, "start_thread clone3 malloc_printerr msort_with_tmp tcache_get (below main)") ||
            dlsym(libc, function));
}

// A frame with a line often names no module, and a system library's sources are known only by a short relative path.
static const char *module_guess(const struct frame *frame)
{
    if (*frame->file == '/' || file_exists(frame->file))
        return NULL;
    if (text_starts(path_name(frame->file), "vg_replace_"))
        return "/usr/libexec/valgrind";
    if (text_starts(frame->function, "std::") || text_starts(frame->function, "__gnu_cxx::") ||
        text_contains(frame->file, "libstdc++"))
        return "libstdc++.so.6";
    return text_contains(frame->file, "sysdeps/") ||
                   (is_libc_function(frame->function) && !text_contains(frame->file, "sanitizer"))
               ? "libc.so.6"
               : NULL;
}

void trace_add_frame(struct trace *trace, struct frame frame)
{
    if (frame.file && !frame.module)
        frame.module = module_guess(&frame);
    if (trace->stack && trace->stack->count < FRAMES_MAX)
        VECTOR_PUSH(trace->arena, trace->stack, frame);
    else if (trace->stack)
        report_note(trace->report, "Only the first %d frames of a stack were read.", FRAMES_MAX);
    trace->frame_count++;
}

void frame_set_place(struct arena *arena, struct frame *frame, const char *place)
{
    char *file = arena_strdup(arena, place), *colon;
    for (int i = 0; i < 2 && (colon = strrchr(file, ':')) && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
         i++) {
        frame->column = frame->line;
        frame->line = decimal_number(colon + 1);
        *colon = '\0';
    }
    frame->file = *file ? path_normalise(arena, file) : NULL;
}

void trace_set_signal(struct trace *trace, const char *name, const char *address)
{
    struct evidence *evidence = &trace->report->evidence;
    trace->report->signal =
        arena_copy(trace->arena, &(struct report_signal){name, NULL, address}, sizeof(struct report_signal));
    evidence->event = EVENT_SIGNAL;
    for (int number = 1; number < NSIG; number++)
        if (text_equal(text_after(name, "SIG"), sigabbrev_np(number)) && sigabbrev_np(number))
            evidence->signal = number;
    evidence->code = evidence->signal == SIGFPE ? FPE_INTDIV : SEGV_MAPERR; // a fault, as far as a log can tell
    evidence->has_address = address;
    evidence->address = hex_number(address);
}

void trace_conclude(struct trace *trace, const char *kind, const char *title, const char *summary)
{
    trace->report->evidence.event = EVENT_DIAGNOSED;
    trace->report->kind = kind;
    trace->report->title = title;
    trace->report->summary = summary;
}
