// A Python exception as the subject of a report: its frames, its causes, and the C++ exception that it was made from.
#include "core/runtime/cxx/exception.h"
#include "core/base/text.h"
#include "core/runtime/python/objects.h"
#include "core/runtime/python/python.h"
#include "core/runtime/python/traced.h"
#include "core/runtime/shim/records.h"
#include "preload/wire/exceptions.h"

#include <string.h>

enum { TEXT_CHARACTERS_MAX = 4096, NAME_MAX_BYTES = 200 };

struct raised {
    const char *type, *text;
    struct python_calls calls;
    const struct recorded_throw *thrown; // NULL unless a binding has made it from that
};

static bool is_same_call(const struct python_call_site *left, const struct python_call_site *right)
{
    return text_equal(left->file, right->file) && text_equal(left->function, right->function) &&
           left->place.line == right->place.line && left->place.column == right->place.column &&
           left->place.end_column == right->place.end_column;
}

// Cython adds entries of its own, inside the call.
static struct python_calls real_calls(struct python_calls calls)
{
    for (; calls.list.count && calls.list.items->site->is_made_up; calls.list.count--)
        calls.list.items++;
    return calls;
}

// A KeyError puts its text in quotes. The shim keeps only a text's start.
static bool has_text(const struct raised *raised, const char *text)
{
    bool is_quoted = text_equal(raised->type, "KeyError") && raised->text && *raised->text;
    const char *rest = text_after(raised->text + is_quoted, text);
    return rest && (strlen(text) == WIRE_THROW_TEXT_BYTES - 1 || strlen(rest) == is_quoted);
}

// What a binding makes of a type that it knows nothing of, or that was registered under its own name.
static bool has_class_for(const struct raised *raised, const char *type)
{
    const char *colon = type ? strrchr(type, ':') : NULL;
    if (text_equal(type, "std::bad_alloc"))
        return text_equal(raised->type, "MemoryError");
    return text_equal(raised->type, "RuntimeError") || (type && text_equal(raised->type, colon ? colon + 1 : type));
}

// The last throw under the call that raised it, if that has the same text. One whose text is not known must be the last
// of all, since the same call may have thrown before.
static const struct recorded_throw *throw_find(struct examination *examination, const struct recorded_throws *throws,
                                               const struct raised *raised)
{
    SCOPED_ARENA(scratch);
    struct python_calls calls = real_calls(raised->calls);
    FOR_EACH (entry, throws) {
        uint64_t script = records_script_stack(examination->target, entry->stack);
        struct python_calls then = python_calls_recorded(examination->interpreter_state, scratch, script);
        if (!calls.list.count || !then.list.count || !is_same_call(then.list.items->site, calls.list.items->site))
            continue;
        const char *text = arena_strndup(scratch, entry->thrown.text, sizeof entry->thrown.text);
        bool is_same =
            *text ? has_text(raised, text)
                  : entry == throws->items && has_class_for(raised, cxx_type_name(examination, entry->thrown.type));
        return is_same ? entry : NULL;
    }
    return NULL;
}

static struct raised raised_read(struct examination *examination, const struct wire_raised *wire,
                                 const struct recorded_throws *throws)
{
    struct python *python = examination->interpreter_state;
    struct raised raised = {python_type_name(python, python_type_of(python, wire->exception)),
                            python_string(python, wire->text, TEXT_CHARACTERS_MAX),
                            .calls = python_calls_raised(python, examination->arena, wire->traceback)};
    raised.thrown = throw_find(examination, throws, &raised);
    raised.text = examination->target->is_private ? NULL : raised.text;
    return raised;
}

// Cython's native frames have the same lines as its entries, where they have any.
static struct frames whole_frames(struct examination *examination, const struct raised *raised)
{
    struct frames native = raised->thrown ? records_frames(examination, raised->thrown->stack) : (struct frames){0};
    struct python_calls calls = raised->calls;
    FOR_EACH (frame, &native)
        if (frame->file && text_starts(frame->function, "__pyx_"))
            calls = real_calls(calls);
    return python_frames_of(examination, &calls, &native);
}

static void cause_add(struct examination *examination, const struct wire_raised *wire, const struct raised *raised)
{
    struct arena *arena = examination->arena;
    struct origin origin = {ROLE_CHAINED, .frames = whole_frames(examination, raised)};
    if (text_ends(raised->type, "RemoteTraceback"))
        origin = (struct origin){ROLE_TRACED, .frames = remote_frames(examination->interpreter_state, wire->text)};
    else if (text_equal(raised->type, "JaxStackTraceBeforeTransformation"))
        origin.role = ROLE_TRACED;
    else if (raised->text && *raised->text)
        origin.name = arena_printf(arena, "%s: %.*s", raised->type, (int)strcspn(raised->text, "\n"), raised->text);
    else
        origin.name = raised->type;
    if (origin.name)
        origin.name = text_shorten(arena, origin.name, NAME_MAX_BYTES);
    if (origin.frames.count)
        VECTOR_PUSH(arena, &examination->report->origins, origin);
}

bool python_exception_read(struct examination *examination, uint64_t address)
{
    struct python *python = examination->interpreter_state;
    struct report *report = examination->report;
    struct wire_script_exception wire;
    if (!target_read(examination->target, address, &wire, sizeof wire))
        return false;
    struct recorded_throws throws = records_throws(examination);
    struct raised raised = raised_read(examination, wire.chain, &throws);
    if (!raised.type || !raised.calls.list.count)
        return false;
    struct thread *thread = report_thread(report);
    thread->frames = python_frames_of(examination, &raised.calls, &(struct frames){0});
    thread->cut_short = report->faulting_function = NULL;
    report->exception_type = raised.type;
    report->test = examination->target->is_private ? NULL : python_name(python, wire.test);
    report->seen.exception =
        (struct seen_exception){report->witness, raised.type, raised.text, .group_size = wire.group_size};
    if (raised.thrown) {
        report->seen.exception.native_type = cxx_type_name(examination, raised.thrown->thrown.type);
        VECTOR_PUSH(report->arena, &report->origins, {ROLE_THROWN, .frames = whole_frames(examination, &raised)});
    }
    struct frames forward = forward_frames(python, &raised.calls);
    if (forward.count)
        VECTOR_PUSH(report->arena, &report->origins, {ROLE_TRACED, .frames = forward});
    for (uint64_t i = 1; i < wire.count && i < WIRE_CHAIN_MAX; i++) {
        struct raised cause = raised_read(examination, &wire.chain[i], &throws);
        if (cause.type)
            cause_add(examination, &wire.chain[i], &cause);
    }
    return true;
}
