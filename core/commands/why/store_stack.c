#include "core/commands/why/store_stack.h"

#include "core/attribute/attribute.h"
#include "core/commands/why/shared_store.h"
#include "core/flow/slice/term_value.h"
#include "core/inspect/inspection.h"
#include "core/inspect/isolated.h"
#include "core/report/json.h"
#include "core/runtime/shim/records.h"
#include "core/source/excerpt.h"
#include "core/stack/code.h"
#include "core/stack/report_frames.h"
#include "core/stack/tail_calls.h"

struct job {
    struct target *target;
    const struct settings *settings;
    const struct report *crash;
};

static bool may_cover(const struct operand *operand, const struct registers *registers, const struct watched_word *word)
{
    uint64_t start;
    return !operand_address(operand, registers, &start) ||
           (start < word->address + (uint64_t)word->size && word->address < start + operand->size);
}

// The trap comes after the store, so that is the instruction before. Only one that repeats may still be running.
static void innermost_settle(struct examination *examination, const struct watched_word *word)
{
    struct stack_frames *frames = &examination->stack.frames;
    const struct registers *registers = &frames->items[0].registers;
    uint64_t counter = registers->values[REGISTER_PC];
    struct instructions code = code_function_at(examination->arena, examination->stepper, counter - 1);
    const struct instruction *before = instructions_at(&code, counter - 1), *next = instructions_at(&code, counter);
    const struct operand *operand = before ? instruction_stored_operand(instruction_first_part(before)) : NULL;
    bool has_stored = operand && (before->repeats || may_cover(operand, registers, word));
    // A call stores its return address, and has arrived in the callee.
    if (CALL_PUSH_SIZE > 0 && registers->values[REGISTER_SP] == word->address && !has_stored && frames->count > 1 &&
        !(before && before->operation == OPERATION_PUSH))
        *frames = (struct stack_frames){frames->items + 1, frames->count - 1, 0};
    else if (has_stored || !next || !next->repeats)
        frames->items[0].is_exact = false;
}

// What the second frame has called, or 0.
static uint64_t innermost_callee(struct examination *examination)
{
    enum { THREAD_BASE_FRAMES = 2 }; // clone and start_thread
    const struct stack_frames *frames = &examination->stack.frames;
    if (frames->count < 2 || frames->items[1].is_tail_call || frames->items[1].is_exact)
        return 0;
    if (frames->count == 1 + THREAD_BASE_FRAMES && !examination->stack.cut_short)
        return records_thread(examination->target).start;
    struct activation *caller = activation_at(examination, 1);
    return activation_is_traceable(caller) ? activation_call_target(caller) : 0;
}

// A function, also a callback or a thread's, may have ended with a jump to memset or the like.
// Returns true if that jump is one of several, so that the second frame stands only for its function.
static bool innermost_callee_restore(struct examination *examination)
{
    struct stack_frames *frames = &examination->stack.frames, restored = {0};
    uint64_t entry = innermost_callee(examination);
    VECTOR_PUSH(examination->arena, &restored, frames->items[0]);
    tail_calls_from(examination, &restored, frames->items[0], entry);
    bool is_vague = restored.count == 1 && function_has_left(examination, entry, frames->items);
    if (is_vague) {
        struct stack_frame *frame =
            VECTOR_PUSH(examination->arena, &restored,
                        {.position = frames->items[0].position, .is_tail_call = true, .is_exact = true});
        register_set(&frame->registers, REGISTER_PC, entry);
    }
    for (size_t i = 1; i < frames->count; i++)
        VECTOR_PUSH(examination->arena, &restored, frames->items[i]);
    *frames = restored;
    return is_vague;
}

static void second_frame_blur(struct frames *frames)
{
    size_t kept = 0;
    FOR_EACH (frame, frames) {
        if (frame->depth == 1)
            frame->line = frame->column = 0;
        if (frame->depth != 1 || !frame->inlined)
            frames->items[kept++] = *frame;
    }
    frames->count = kept;
}

// The answer is the crash's report, with this store as its only origin, and only the notes about that.
static struct report *stack_inspect(void *argument, struct error *error)
{
    (void)error;
    const struct job *job = argument;
    struct inspection inspection = inspection_open(job->target, job->settings);
    struct report *scratch = report_create(job->target->arena), *answer = report_copy(scratch->arena, job->crash);
    struct examination examination = examination_start(&inspection, scratch);
    examination.stack =
        stack_unwind(examination.arena, examination.stepper, &job->target->threads.items[0].registers, true);
    innermost_settle(&examination, job->crash->word);
    tail_calls_restore(&examination, &examination.stack.frames, false);
    bool is_vague = innermost_callee_restore(&examination);
    struct origin *origin = VECTOR_PUSH(examination.arena, &scratch->origins, {.role = ROLE_STORED});
    origin->frames = frames_from_stack(&examination, &examination.stack.frames);
    if (is_vague)
        second_frame_blur(&origin->frames);
    scratch->process = answer->process;
    analyze_frames(scratch, job->settings);
    answer->origins = scratch->origins;
    answer->notes.count = 0;
    if (origin->culprit && origin->culprit == origin->frames.items)
        shared_store_place(answer, activation_at(&examination, 0), origin->culprit);
    origin->source = origin->culprit ? excerpt_read(answer, origin->culprit, 0) : NULL;
    return answer;
}

void store_origin_take(const struct report *crash, struct target *target, const struct settings *settings,
                       struct origin *origin, struct notes *notes)
{
    struct job job = {target, settings, crash};
    const struct report *answer = isolated_report(crash->arena, stack_inspect, &job, settings);
    if (answer) {
        *origin = answer->origins.items[0];
        *notes = answer->notes;
    }
}
