#include "core/report/report.h"

#include "core/base/path.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>

enum { TEST_LABEL_MAX = 80 };

#define TIME_FORMAT "%Y-%m-%dT%H:%M:%SZ"

struct report *report_create(struct arena *arena)
{
    struct report report = {.arena = arena, .schema = REPORT_SCHEMA, .count = 1, .culprit_index = -1};
    return arena_copy(arena, &report, sizeof report);
}

struct thread *report_thread(struct report *report)
{
    FOR_EACH (thread, &report->threads)
        if (thread->crashed)
            return thread;
    return VECTOR_PUSH(report->arena, &report->threads, {.crashed = true});
}

const struct frames *report_frames(const struct report *report)
{
    static const struct frames none;
    FOR_EACH (thread, &report->threads)
        if (thread->crashed)
            return &thread->frames;
    return &none;
}

struct origin *report_origin(const struct report *report, enum role role)
{
    FOR_EACH (origin, &report->origins)
        if (origin->role == role)
            return origin;
    return NULL;
}

const struct frame *trail_step_frame(const struct report *report, const struct trail_step *step)
{
    const struct frames *frames = report_frames(report);
    return step->frame >= 0 && (size_t)step->frame < frames->count ? &frames->items[step->frame] : NULL;
}

const char *report_kind_word(const struct report *report)
{
    return report->kind == KIND_OTHER ? report->other_kind : kind_vocabulary.words[report->kind];
}

const char *report_value_state_word(const struct report_value *value)
{
    return value->state == STATE_OTHER ? value->other_state : state_vocabulary.words[value->state];
}

void report_add_note(struct report *report, struct note note)
{
    FOR_EACH (earlier, &report->notes)
        if (text_equal(earlier->text, note.text))
            return;
    VECTOR_PUSH(report->arena, &report->notes, note);
}

void report_note(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_add_note(report, (struct note){NOTE_GENERAL, arena_vprintf(report->arena, format, arguments), NULL});
    va_end(arguments);
}

void report_note_missing_lines(struct report *report, const char *module, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_add_note(report, (struct note){NOTE_MISSING_LINES, arena_vprintf(report->arena, format, arguments), module});
    va_end(arguments);
}

bool report_has_fact_word(const struct report *report, const char *word)
{
    FOR_EACH (finding, &report->findings)
        if (text_equal(finding->fact, word))
            return true;
    return false;
}

bool report_has_fact(const struct report *report, enum fact fact)
{
    return report_has_fact_word(report, fact_vocabulary.words[fact]);
}

bool report_is_of_exception(const struct report *report)
{
    return report->kind == KIND_UNCAUGHT_EXCEPTION || (report->kind == KIND_ERROR && report->exception_type);
}

bool report_is_mere_stack(const struct report *report)
{
    return report->seen.announcement.what == ANNOUNCED_STOP || report->seen.announcement.what == ANNOUNCED_STACK;
}

void report_set_time(struct report *report, time_t seconds)
{
    char text[32];
    struct tm parts;
    if (gmtime_r(&seconds, &parts) && strftime(text, sizeof text, TIME_FORMAT, &parts))
        report->time = arena_strdup(report->arena, text);
}

void report_stamp(struct report *report)
{
    struct utsname system;
    report_set_time(report, time(NULL));
    report->host = uname(&system) == 0 ? arena_strdup(report->arena, system.nodename) : NULL;
}

time_t time_parse(const char *text)
{
    struct tm parts = {0};
    const char *end = text ? strptime(text, TIME_FORMAT, &parts) : NULL;
    time_t seconds = end && !*end ? timegm(&parts) : 0;
    return seconds > 0 ? seconds : 0;
}

const char *report_executable_name(const struct report *report)
{
    if (report->process.executable)
        return path_name(report->process.executable);
    return report->process.argv.count ? path_name(report->process.argv.items[0]) : "a program";
}

// A program may have replaced its first word with a title, such as "redis-server *:6379" or "nginx: worker".
static const char *first_word_name(struct arena *arena, const char *word)
{
    word += *word == '-'; // a login shell
    bool is_path = strchr("./", *word) && !strchr(word, ':') && !strchr(path_name(word), ' ');
    return path_name(is_path ? word : arena_strndup(arena, word, strcspn(word, " :")));
}

const char *report_program_name(const struct report *report)
{
    const char *own = report_executable_name(report), *executable = report->process.executable;
    const char *word = report->process.argv.count ? report->process.argv.items[0] : "";
    if (!executable || !*word || text_equal(path_name(word), own) || text_starts(word, "/proc/") ||
        text_starts(word, "/dev/fd/") || text_equal(word, CRITERION_WORKER))
        return own;
    // A core keeps only the start of a command line, and not where its words end.
    const char *name = first_word_name(report->arena, word);
    bool is_cut = text_ends(name, "...") || text_contains(executable, arena_printf(report->arena, "/%s ", name));
    return *name && !is_cut ? name : own;
}

const char *report_test_label(const struct report *report)
{
    if (report->test)
        return report->test;
    struct strings words = {0};
    const struct strings *argv = &report->process.argv;
    VECTOR_PUSH(report->arena, &words, report_program_name(report));
    for (size_t i = 1; i < argv->count; i++)
        VECTOR_PUSH(report->arena, &words, argv->items[i]);
    return text_shorten(report->arena, strings_join(report->arena, &words, " "), TEST_LABEL_MAX);
}

const char *excerpt_line(const struct excerpt *excerpt, int line)
{
    if (!excerpt)
        return NULL;
    size_t index = (size_t)line - (size_t)excerpt->first_line;
    return index < excerpt->lines.count ? excerpt->lines.items[index] : NULL;
}

const char *report_culprit_text(const struct report *report)
{
    return report->culprit ? excerpt_line(report->source, report->culprit->line) : NULL;
}

void report_each_stack(struct report *report, void (*visit)(struct frames *, struct origin *, void *), void *argument)
{
    FOR_EACH (thread, &report->threads)
        visit(&thread->frames, NULL, argument);
    FOR_EACH (origin, &report->origins) {
        visit(&origin->frames, origin, argument);
        visit(&origin->push_frames, NULL, argument);
        FOR_EACH (context, &origin->contexts)
            visit(&context->frames, origin, argument);
    }
}

const struct report_module *report_module_of(const struct report *report, const struct frame *frame)
{
    FOR_EACH (module, &report->modules)
        if (frame->module && frame->address >= module->start && frame->address <= module->end)
            return module;
    return NULL;
}

bool frame_is_script(const struct frame *frame)
{
    return frame && frame->language;
}

struct frame *frames_first_to_blame(const struct frames *frames)
{
    FOR_EACH (frame, frames)
        if (frame->user && !frame->helper)
            return frame;
    return NULL;
}

struct frame *frames_first_user(const struct frames *frames)
{
    FOR_EACH (frame, frames)
        if (frame->user)
            return frame;
    return NULL;
}

const struct frame *frames_find(const struct frames *frames, size_t limit, const char *functions)
{
    for (size_t i = 0; i < frames->count && i < limit; i++)
        if (text_among(frames->items[i].function, functions))
            return &frames->items[i];
    return NULL;
}

struct frame *frames_at_place(const struct frames *frames, const struct frame *place)
{
    FOR_EACH (frame, frames)
        if (frame->user && frame_same_place(frame, place))
            return frame;
    return NULL;
}

int64_t frame_weight(const struct frame *frame)
{
    return frame->repeats > 1 && frame->repeats < INT32_MAX ? frame->repeats : 1;
}

bool frame_same_place(const struct frame *left, const struct frame *right)
{
    if (!left->file || !right->file)
        return (left->address || left->offset || !left->file == !right->file) && left->offset == right->offset &&
               left->address == right->address && text_equal(left->module, right->module) &&
               text_equal(left->function, right->function);
    return left->line == right->line && text_equal(left->function, right->function) &&
           text_equal(left->file, right->file);
}

const char *frame_place(struct arena *arena, const struct frame *frame, const char *folder)
{
    if (frame->file && frame->line > 0)
        return arena_printf(arena, "%s:%d", path_relative(folder, frame->file), frame->line);
    if (frame->file)
        return path_relative(folder, frame->file);
    if (frame->module && frame->offset)
        return arena_printf(arena, "%s+%#" PRIx64, path_name(frame->module), frame->offset);
    if (!frame->module && !frame->address && frame->function) // a log has given only its name
        return "??";
    return frame->module ? path_name(frame->module) : arena_printf(arena, "0x%" PRIx64, frame->address);
}

const char *frames_callee(const struct frames *frames, size_t index)
{
    if (index >= frames->count || frames->items[index].interrupted)
        return NULL;
    const struct frame *frame = &frames->items[index];
    return frame->callee || frame_is_script(frame) || !index ? frame->callee : frame[-1].function;
}

size_t frames_recursion_end(const struct frames *frames, size_t index)
{
    // Deep recursions arrive folded, so a repeat is never far off.
    enum { LOOKAHEAD = 256 };
    size_t end = index;
    for (size_t i = index; i < frames->count && (i == index || i < end); i++) {
        const struct frame *frame = &frames->items[i];
        if (frame->repeats > 1) {
            size_t next = i + 1;
            end = next < frames->count && frames->items[next].repeats > 1 ? next + 1 : (next > end ? next : end);
        }
        for (size_t j = end > i ? end : i + 1; frame->user && j < frames->count && j < i + LOOKAHEAD; j++)
            if (frame_same_place(frame, &frames->items[j]))
                end = j + 1;
    }
    return end;
}

int64_t frames_least_recursing(const struct frames *frames)
{
    enum { SHARE = 8 };
    int64_t most = 1;
    FOR_EACH (frame, frames)
        most = frame->repeats > most ? frame->repeats : most;
    return (most - 1) / SHARE + 1;
}

void report_drop_clues(struct report *report)
{
    report->word = NULL;
    report->clues = NULL;
    report->contested.count = 0;
}
