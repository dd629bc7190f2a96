#include "core/observe/threads.h"

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/flow/graph/frame_pointer.h"
#include "core/observe/fault/go_signal.h"
#include "core/observe/fault/handled.h"
#include "core/observe/fault/past_end.h"
#include "core/observe/fault/run_data.h"
#include "core/observe/fault/signal.h"
#include "core/observe/sharing/receivers.h"
#include "core/report/interpreter.h"
#include "core/stack/code.h"
#include "core/stack/report_frames.h"
#include "core/stack/tail_calls.h"

#include <inttypes.h>

enum { THREADS_MAX = 1 << 14, SHARING_THREADS_MAX = 64, INTERPRETED_FOLD_FROM = 1024 };

// An interpreter comes through the same few functions again and again, in a stack that is no recursion.
static struct stack thread_unwind(struct examination *examination, struct arena *arena,
                                  const struct target_thread *thread, bool is_exact)
{
    struct registers registers = thread->registers;
    if (!register_is_known(&registers, REGISTER_FP))
        frame_pointer_recover(examination->stepper, &registers);
    return stack_unwind_folding(arena, examination->stepper, &registers, is_exact,
                                examination->interpreter ? INTERPRETED_FOLD_FROM : STACK_FOLD_FROM);
}

// A distribution's own program has no frame of the user's, and then its main executable is shown instead.
static void stand_in_choose(struct examination *examination)
{
    examination->policy.stand_in = NULL;
    if (examination->interpreter && examination->interpreter->runs_in(examination, examination->target->threads.items))
        return;
    FOR_EACH (frame, &examination->stack.frames) {
        const struct image *image = space_image_at(examination->space, stack_frame_address(frame));
        if (image && policy_wants_lines(&examination->policy, image->module))
            return;
    }
    examination->policy.stand_in = examination->target->executable;
}

void examine_first_thread(struct examination *examination)
{
    struct report *report = examination->report;
    struct target *target = examination->target;
    const struct target_thread *thread = &target->threads.items[0]; // go_signal_find may put another there
    bool is_from_hook = report->seen.error.where || report->seen.announcement.where;
    run_data_find(examination);
    examination->stack = thread_unwind(examination, examination->arena, thread, !is_from_hook);
    if (target->signal.si_signo) {
        handled_signal_find(examination);
        go_signal_find(examination);
        signal_describe(examination);
        // A breakpoint leaves the program counter just past itself.
        if (target->signal.si_signo == SIGTRAP && target->signal.si_code == SI_KERNEL)
            examination->stack.frames.items[0].is_exact = false;
        if (report->seen.signal.sender != SENDER_OTHER && !is_from_hook && !report->seen.fault.has_run_data)
            past_end_find(examination);
    }
    if (report->seen.signal.where && report->seen.signal.sender == SENDER_KERNEL &&
        code_is_ours(examination->space, stack_frame_address(examination->stack.frames.items)))
        report_note(report, "The fault is in Faultline's stand-in for a library call, which is not shown as a frame.");
    stand_in_choose(examination);
    tail_calls_restore(examination, &examination->stack.frames, is_from_hook);
    VECTOR_PUSH(report->arena, &report->threads,
                {.tid = thread->tid,
                 .name = thread->name,
                 .crashed = true,
                 .cut_short = examination->stack.cut_short,
                 .frames = frames_from_stack(examination, &examination->stack.frames)});
    if (examination->interpreter)
        examination->interpreter->weave(examination, thread, &examination->stack, report_thread(report));
}

// In a core, the threads that the shim held are still inside its signal handler.
static void hold_frames_drop(struct examination *examination, struct stack_frames *frames)
{
    for (size_t i = 0;
         i + 1 < frames->count && code_is_ours(examination->space, stack_frame_address(&frames->items[i])); i++) {
        if (frames->items[i + 1].signal_frame) {
            *frames = (struct stack_frames){frames->items + i + 1, frames->count - i - 1, 0};
            frames->items[0].signal_frame = 0;
            return;
        }
    }
}

// Only a thread in a method of an object further in than this one's can replace it.
static void sharing_note(struct examination *examination, struct receivers *own, struct stack *stack,
                         const struct thread *thread)
{
    struct receivers others = own->count ? stack_receivers(examination, stack, RECEIVER_FRAMES_MAX) : *own;
    const struct receiver *shared = receivers_share(own, &others);
    if (!shared)
        return;
    struct report *report = examination->report;
    struct origin *origin = report_origin(report, ROLE_SHARING);
    origin = origin ? origin : VECTOR_PUSH(report->arena, &report->origins, {0});
    // The library's own parts and elements would mean less than the container.
    const struct receiver *named = shared;
    for (struct receiver *outer = own->items + (shared - own->items); outer < own->items + own->count; outer++)
        if (text_starts(type_qualified_name(outer->class), "std::") &&
            receivers_share(&(struct receivers){outer, 1, 0}, &others))
            named = outer;
    *origin = (struct origin){ROLE_SHARING, .name = name_shorten(report->arena, type_qualified_name(named->class)),
                              .frames = thread->frames};
    own->count = (size_t)(shared - own->items);
}

void examine_other_threads(struct examination *examination)
{
    struct target *target = examination->target;
    // Threads of a pool mostly share a stack, and then share its frames too.
    struct table frames_by_addresses = {0};
    bool may_share = target->threads.count > 1 && examination->report->seen.signal.where &&
                     examination->report->seen.signal.sender != SENDER_OTHER;
    struct receivers receivers = may_share ? crash_receivers(examination) : (struct receivers){0};
    for (size_t i = 1; i < target->threads.count && i < THREADS_MAX; i++) {
        SCOPED_ARENA(scratch);
        const struct target_thread *thread = &target->threads.items[i];
        struct stack stack = thread_unwind(examination, scratch, thread, true);
        hold_frames_drop(examination, &stack.frames);
        struct buffer key = buffer_in(scratch);
        FOR_EACH (frame, &stack.frames)
            buffer_printf(&key, "%" PRIx64 "*%" PRIx64 " ", stack_frame_address(frame), (uint64_t)frame->repeats);
        void **known = table_text_slot(examination->arena, &frames_by_addresses, key.text);
        if (!*known) {
            struct frames frames = frames_from_stack(examination, &stack.frames);
            *known = arena_copy(examination->arena, &frames, sizeof frames);
        }
        struct thread *reported = VECTOR_PUSH(examination->arena, &examination->report->threads,
                                              {.tid = thread->tid,
                                               .name = thread->name,
                                               .cut_short = arena_strdup(examination->arena, stack.cut_short),
                                               .frames = *(struct frames *)*known});
        if (i <= SHARING_THREADS_MAX)
            sharing_note(examination, &receivers, &stack, reported);
        if (examination->interpreter)
            examination->interpreter->weave(examination, thread, &stack, reported);
    }
}

void examine_focus_thread(struct examination *examination)
{
    struct thread *focus = report_thread(examination->report);
    struct target_thread *threads = examination->target->threads.items, first = threads[0];
    size_t index = (size_t)(focus - examination->report->threads.items);
    if (!index || focus->system_call)
        return;
    threads[0] = threads[index];
    threads[index] = first;
    examination->stack = thread_unwind(examination, examination->arena, threads, true);
    examination->activations = (struct table){0};
    // It may share these with other threads, whose values differ.
    focus->frames.items =
        arena_copy(examination->arena, focus->frames.items, focus->frames.count * sizeof(struct frame));
    focus->frames.capacity = focus->frames.count;
}
