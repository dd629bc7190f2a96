// The other places that explain a failure, each as a compiler would point at it.
#include "core/base/text.h"
#include "core/render/writer.h"

enum { CALLERS_SHOWN = 5 };

// A thread that was never named has the program's name.
static bool is_own_name(const struct report *report, const char *name)
{
    return name && !text_starts(report_program_name(report), name) &&
           !text_starts(report_executable_name(report), name);
}

static const char *thread_creation(struct writer *writer)
{
    FOR_EACH (thread, &writer->report->threads)
        if (thread->crashed && is_own_name(writer->report, thread->name))
            return arena_printf(writer->arena, "thread \"%s\" was created", thread->name);
    return "the thread was created";
}

static const char *word_name(struct arena *arena, const char *name)
{
    return text_starts(name, "The ") ? arena_printf(arena, "t%s", name + 1) : name ? name : "it";
}

// NULL for one that is described elsewhere.
static const char *origin_event(struct writer *writer, const struct origin *origin)
{
    struct arena *arena = writer->arena;
    const struct frame *lead = writer->report->culprit;
    switch (origin->role) {
    case ROLE_STORED:
        return arena_printf(arena, "%s was %s%s", word_name(arena, origin->name),
                            origin->value ? "set to " : "overwritten", origin->value ? origin->value : "");
    case ROLE_FREED:
    case ROLE_ALLOCATED:
        return origin->culprit ? arena_printf(arena, "the block%s%s was %s", origin->name ? " that holds " : "",
                                              origin->name ? origin->name : "", role_vocabulary.words[origin->role])
                               : NULL;
    case ROLE_LAST_FREED:
    case ROLE_LAST_ALLOCATED:
        return origin->culprit ? arena_printf(arena, "the last of several blocks at %s was %s",
                                              origin->name ? origin->name : "that address",
                                              origin->role == ROLE_LAST_FREED ? "freed" : "allocated")
                               : NULL;
    case ROLE_READ:
        return arena_printf(arena, "%s was read", word_name(arena, origin->name));
    case ROLE_RACED:
        return arena_printf(arena, "%s%s %s %s",
                            origin == report_origin(writer->report, ROLE_RACED) ? "one thread" : "the other",
                            origin->locks ? arena_printf(arena, ", holding %s,", origin->locks) : "",
                            text_equal(origin->access, "write") ? "wrote" : "read", word_name(arena, origin->name));
    case ROLE_CHECKED:
        return origin->culprit ? arena_printf(arena, "%s was checked", word_name(arena, origin->name)) : NULL;
    case ROLE_SHARING:
        return origin->culprit ? arena_printf(arena, "another thread is in a method of the same %s",
                                              origin->name ? origin->name : "object")
                               : NULL;
    case ROLE_FREED_AGAIN:
        return origin->name ? arena_printf(arena, "%s was freed", origin->name) : "the block was freed again";
    case ROLE_THREAD_CREATED:
        return origin->culprit ? thread_creation(writer) : NULL;
    case ROLE_THROWN:
        return origin->culprit && !(lead && frame_same_place(origin->culprit, lead)) ? "the exception was thrown"
                                                                                     : NULL;
    case ROLE_CHAINED:
        return arena_printf(arena, "it followed %s, raised", origin->name ? origin->name : "another exception");
    case ROLE_UNLOADED:
        return origin->culprit ? "the library was closed" : NULL;
    case ROLE_TRACED:
        return origin->culprit ? "the library traces the failing work back to" : NULL;
    default:
        return origin->is_pushed
                   ? arena_printf(arena, "this was caused by %s, defined", origin->name ? origin->name : "work")
                   : NULL;
    }
}

// Each of these may be a mere wrapper, such as xfree, so its callers are told too.
static bool is_about_memory(const struct origin *origin)
{
    return origin->role >= ROLE_STORED || origin->role == ROLE_FREED || origin->role == ROLE_ALLOCATED;
}

// A saved report has the culprit as a copy, whose line may have been moved.
static size_t culprit_index(const struct origin *origin)
{
    const struct frame *culprit = origin->culprit;
    FOR_EACH (frame, &origin->frames)
        if (frame->user && frame->address == culprit->address && frame_same_place(frame, culprit))
            return (size_t)(frame - origin->frames.items);
    return origin->frames.count;
}

static void callers_print(struct writer *writer, const char *color, const struct origin *origin)
{
    size_t index = culprit_index(origin), shown = 0;
    const char *callee = origin->role == ROLE_STORED || origin->role == ROLE_READ || origin->role == ROLE_RACED
                             ? frames_callee(&origin->frames, index)
                             : NULL;
    if (callee)
        print(writer, color, ", through %s", name_without_arguments(writer->arena, callee));
    if (origin->culprit->function)
        print(writer, color, ", in %s", function_label(writer->arena, origin->culprit->function));
    while (is_about_memory(origin) && ++index < origin->frames.count && shown <= CALLERS_SHOWN) {
        const struct frame *caller = &origin->frames.items[index];
        bool is_compilers = text_starts(caller->function, "_GLOBAL__sub_I_");
        bool is_recursive = caller->function && text_equal(caller->function, caller[-1].function);
        if (caller->user && !is_compilers && !is_recursive)
            print(writer, PLAIN, " < %s", shown++ < CALLERS_SHOWN ? frame_label(writer, caller) : "...");
    }
}

static void library_calls_print(struct writer *writer, const char *color, const struct frames *frames)
{
    for (size_t i = 0; i < frames->count && i <= CALLERS_SHOWN; i++) {
        const struct frame *frame = &frames->items[i];
        const char *name = frame->function ? function_label(writer->arena, frame->function)
                                           : frame_place(writer->arena, frame, writer->folder);
        print(writer, i ? PLAIN : color, i ? " < %s" : ", in %s", name);
    }
}

static void origin_details_print(struct writer *writer, const struct origin *origin)
{
    const char *line = origin->culprit ? excerpt_line(origin->source, origin->culprit->line) : NULL;
    if (line)
        print_source_line(writer, line, origin->culprit->line);
    if (origin->before && !text_equal(origin->before, origin->value)) {
        print(writer, PLAIN, "  Its last known value before that was %s.", origin->before);
        print_end_line(writer);
    }
    if (origin->scope) {
        print(writer, PLAIN, "  scope: %s", origin->scope);
        print_end_line(writer);
    }
    FOR_EACH (context, &origin->contexts) {
        print(writer, PLAIN, "  context: %s", context->text ? context->text : "");
        if (context->culprit)
            print(writer, PLAIN, " (entered at %s)", frame_place(writer->arena, context->culprit, writer->folder));
        print_end_line(writer);
    }
    if (writer->style.all_frames && is_about_memory(origin)) {
        print_stack(writer, "Its stack", &origin->frames, NULL);
        print_gap(writer);
    }
}

void print_origins(struct writer *writer, enum role role)
{
    FOR_EACH (origin, &writer->report->origins) {
        const char *event = origin->role == role ? origin_event(writer, origin) : NULL;
        const char *color = role == ROLE_STORED ? BOLD : PLAIN;
        if (!event)
            continue;
        if (origin->culprit)
            print_place(writer, color, origin->culprit);
        print(writer, color, "%s %s", event, origin->culprit ? "here" : "outside your code");
        if (origin->thread)
            print(writer, color, " by another thread");
        if (is_own_name(writer->report, origin->thread))
            print(writer, color, " (%s)", origin->thread);
        if (origin->culprit)
            callers_print(writer, color, origin);
        else if (role == ROLE_STORED || role == ROLE_RACED)
            library_calls_print(writer, color, &origin->frames);
        print_end_line(writer);
        origin_details_print(writer, origin);
    }
}
