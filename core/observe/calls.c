#include "core/observe/calls.h"

#include "core/arch/registers.h"
#include "core/attribute/helpers.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/allocator.h"

#include <string.h>

enum { INNER_FRAMES_MAX = 12, CYCLE_NAMES_MAX = 4 };

// A function with a line of the user's is theirs, whatever it is called.
static bool is_librarys(const struct frame *frame)
{
    return !frame->user || !frame->file;
}

static bool library_is_in(const struct frames *frames, size_t limit, const char *functions)
{
    for (size_t i = 0; i < frames->count && i < limit; i++)
        if (is_librarys(&frames->items[i]) && text_among(frames->items[i].function, functions))
            return true;
    return false;
}

static const char *short_name(struct arena *arena, const struct frame *frame)
{
    return frame_is_script(frame) ? frame->function : name_without_arguments(arena, frame->function);
}

static const char *callee_find(const struct report *report)
{
    const struct frames *frames = report_frames(report);
    const struct origin *thrown = report_origin(report, ROLE_THROWN);
    size_t index = (size_t)report->culprit_index;
    if (thrown && thrown->culprit && report->seen.exception.is_failure) {
        frames = &thrown->frames;
        index = (size_t)(thrown->culprit - frames->items);
    }
    bool calls_library = index < frames->count && (!index || !frames->items[index - 1].user);
    const char *callee = calls_library ? frames_callee(frames, index) : NULL;
    if (!callee || frame_is_script(&frames->items[index]))
        return text_contains(callee, "::") ? name_without_arguments(report->arena, callee) : callee;
    const char *plain = name_without_arguments(report->arena, callee), *in_std = text_after(plain, "std::");
    return text_contains(in_std, "::") ? in_std : plain;
}

// `new` also throws, and calls the program's own handler, so only the functions below it count.
static unsigned allocator_roles(const struct report *report, const char *callee)
{
    const struct frames *frames = report_frames(report);
    unsigned roles = text_starts(callee, "operator new") ? 0 : allocator_role(callee);
    for (size_t i = 0; i < frames->count && i < INNER_FRAMES_MAX; i++) {
        const struct frame *frame = &frames->items[i];
        if (frame == report->culprit || (i && frame->interrupted))
            break;
        roles |= frame->user || text_starts(frame->function, "operator ") ? 0 : allocator_role(frame->function);
    }
    return roles;
}

static enum failed_check check_find(const struct frames *frames, bool is_in_allocator)
{
    if (library_is_in(frames, INNER_FRAMES_MAX, "__stack_chk_fail"))
        return CHECK_STACK_CANARY;
    if (library_is_in(frames, INNER_FRAMES_MAX, "__chk_fail"))
        return CHECK_FORTIFIED_SIZE;
    if (is_in_allocator)
        return CHECK_ALLOCATOR;
    bool is_in_assert = library_is_in(frames, INNER_FRAMES_MAX,
                                      "__assert_fail __assert_perror_fail g_assertion_message "
                                      "std::__glibcxx_assert_fail std::__replacement_assert");
    return is_in_assert ? CHECK_ASSERTION : CHECK_UNKNOWN;
}

static bool is_assert_function(const char *function)
{
    return text_starts(function, "__assert_") || text_starts(function, "g_assertion_message") ||
           text_among(function, "std::__glibcxx_assert_fail std::__replacement_assert");
}

static void recursion_find(const struct report *report, struct seen_calls *calls)
{
    const struct frames *frames = report_frames(report);
    struct strings cycle = {0};
    int64_t least = frames_least_recursing(frames);
    calls->is_recursion_users = report->culprit && report->culprit->repeats;
    FOR_EACH (frame, frames) {
        if (frame->repeats && frame_is_script(frame) == frame_is_script(report->culprit))
            calls->recursion_depth += frame_weight(frame);
        bool is_in_cycle = frame->repeats >= least && frame->user == calls->is_recursion_users;
        if (is_in_cycle && frame->function && cycle.count <= CYCLE_NAMES_MAX)
            strings_add_once(report->arena, &cycle, short_name(report->arena, frame));
    }
    if (cycle.count > CYCLE_NAMES_MAX)
        cycle.items[CYCLE_NAMES_MAX] = "others";
    calls->recursing = cycle.count ? strings_join(report->arena, &cycle, ", ") : NULL;
}

static bool is_before_main(const struct thread *thread)
{
    const struct frames *frames = &thread->frames;
    if (frames->count < 2 || thread->cut_short)
        return false;
    // The loader runs the libraries' constructors on a stack that starts in itself.
    const struct frame *outermost = &frames->items[frames->count - 1];
    if (path_is_loader(outermost->module) || frames_find(frames, frames->count, "__libc_csu_init"))
        return true;
    // Since glibc 2.34, when its file took this name, main is called through a helper and constructors are not.
    const struct frame *start = outermost - 1, *callee = start;
    while (callee > frames->items && (callee == start || callee->inlined) && path_is_libc(callee->module))
        callee--;
    return text_starts(start->function, "__libc_start_main") && text_ends(start->module, "/libc.so.6") &&
           !path_is_libc(callee->module) && !frames_find(frames, frames->count, "main");
}

static enum life_stage stage_find(const struct report *report)
{
    FOR_EACH (thread, &report->threads) {
        FOR_EACH (frame, &thread->frames)
            if (path_is_libc(frame->module) && text_among(frame->function, "exit __GI_exit"))
                return thread->crashed ? STAGE_EXIT : STAGE_OTHER_THREADS_EXIT;
        if (thread->crashed && is_before_main(thread))
            return STAGE_BEFORE_MAIN;
    }
    return STAGE_MAIN;
}

// The standard container's method that the user's code called when the block was freed.
static const char *freeing_method(const struct report *report)
{
    const struct origin *freed = report_origin(report, report->seen.block.is_reused ? ROLE_LAST_FREED : ROLE_FREED);
    const struct frame *caller = freed ? frames_first_user(&freed->frames) : NULL;
    const char *callee = caller ? frames_callee(&freed->frames, (size_t)(caller - freed->frames.items)) : NULL;
    const char *method = callee ? text_after(name_without_arguments(report->arena, callee), "std::") : NULL;
    return text_contains(method, ":") ? method : NULL;
}

// A NULL `this` counts down from the culprit. Any other argument may be NULL by right, so it is only mentioned.
static void logged_nulls_find(struct report *report)
{
    const struct frame *innermost = report_frames(report)->items;
    if (report->seen.fault.where != SEEN_IN_LOG || report->culprit_index < 0)
        return;
    if (report->seen.fault.has_address && report->seen.fault.address >= PAGE_BYTES)
        return;
    struct seen_value *value = &report->seen.value;
    for (const struct frame *frame = report->culprit + 1; !value->name && frame-- > innermost;) {
        const char *owner = frame == report->culprit || !frame->function ? NULL : short_name(report->arena, frame);
        if (strings_contain(&frame->null_arguments, "this") && (owner || frame == report->culprit))
            *value = (struct seen_value){SEEN_IN_LOG, FLAW_ZERO, "this", .owner = owner};
    }
    if (!value->name && report->culprit->null_arguments.count)
        *value = (struct seen_value){SEEN_IN_LOG, .null_argument_nearby = strings_join(
                                                      report->arena, &report->culprit->null_arguments, " and ")};
}

void observe_calls(struct report *report)
{
    const struct frames *frames = report_frames(report);
    const struct frame *helper = report_helper(report), *innermost = frames->items;
    const char *callee = callee_find(report), *native = report->faulting_function;
    unsigned roles = allocator_roles(report, callee);
    struct seen_calls *calls = &report->seen.calls;
    *calls = (struct seen_calls){
        .where = report->witness,
        .callee = callee,
        .check = check_find(frames, roles),
        .stage = stage_find(report),
        .has_caller = frames->count > 1,
        .is_called_by_culprit = report->culprit_index == 1,
        .is_callee_assert = is_assert_function(callee),
        .is_in_allocator = roles,
        .is_freeing = roles & ALLOCATOR_TAKES,
        .is_in_abort = library_is_in(frames, 1, "abort"),
        .is_in_terminate = library_is_in(frames, INNER_FRAMES_MAX, "std::terminate"),
        .is_throwing = library_is_in(frames, INNER_FRAMES_MAX, "__cxa_throw"),
        .is_pure_virtual = frames_find(frames, INNER_FRAMES_MAX, "__cxa_pure_virtual"),
        .has_reached_noexcept =
            frames_find(frames, frames->count, "__gxx_personality_v0 __cxa_call_terminate __clang_call_terminate")};
    while (innermost && innermost->inlined && innermost + 1 < frames->items + frames->count)
        innermost++;
    calls->innermost = innermost ? innermost->function : NULL;
    if (helper)
        calls->helper = helper->function ? short_name(report->arena, helper) : "a helper";
    if (native && frame_is_script(report->culprit) && !text_equal(native, callee))
        calls->native = name_without_arguments(report->arena, native);
    recursion_find(report, calls);
    logged_nulls_find(report);
    report->seen.block.freeing_method = freeing_method(report);
}
