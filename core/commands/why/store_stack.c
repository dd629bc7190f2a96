#include "core/commands/why/store_stack.h"

#include "core/attribute/attribute.h"
#include "core/base/worker.h"
#include "core/commands/why/shared_store.h"
#include "core/flow/slice/lift.h"
#include "core/flow/slice/term_value.h"
#include "core/inspect/inspection.h"
#include "core/inspect/isolated.h"
#include "core/observe/blame/word.h"
#include "core/observe/heap/heap.h"
#include "core/report/json.h"
#include "core/runtime/shim/records.h"
#include "core/source/excerpt.h"
#include "core/stack/code.h"
#include "core/stack/report_frames.h"
#include "core/stack/tail_calls.h"
#include "core/target/moment.h"
#include "core/trace/watchpoints.h"

struct job {
    struct target *target;
    const struct settings *settings;
    const struct report *crash;
};

static bool may_cover(const struct operand *operand, const struct registers *registers, const struct watched_word *word)
{
    uint64_t start;
    return !operand_address(operand, registers, &start) ||
           operand_overlaps(operand, start, word->address, (size_t)word->size);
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

// Where the stored value had been loaded from, if the store did no more than copy it.
static struct watched_word *source_find(struct examination *examination, const struct watched_word *word,
                                        const struct frame *culprit)
{
    struct activation *activation = activation_at(examination, 0);
    const struct instruction *store =
        activation_is_traceable(activation) ? activation_instruction(activation, activation->node) : NULL;
    if (!store || store->operation != OPERATION_MOVE || store->operands[0].type != OPERAND_MEMORY ||
        store->operands[0].size != (unsigned)word->size || word->is_random || word->is_allocators)
        return NULL;
    struct chain chain = chain_follow(activation, operand_lift(activation, activation->node, &store->operands[1]),
                                      word->value, (unsigned)word->size, false);
    if (!chain.links.count || chain.is_cut || chain_end(&chain)->term->sort != TERM_LOAD)
        return NULL;
    const struct frames *frames = report_frames(examination->report);
    const struct frame_statement *opened =
        culprit ? frame_statement_open(examination, (int)(culprit - frames->items)) : NULL;
    word_from_load(examination, &chain, opened ? load_name(opened, &chain) : NULL);
    const struct link *end = chain_end(&chain);
    const struct instruction *load = instruction_last_part(activation_instruction(end->activation, end->term->node));
    struct watched_word source = word_placed(examination, examination->word);
    if (!source.address || source.address == word->address || source.size != word->size ||
        !watchpoint_fits(source.address, source.size))
        return NULL;
    source.load_end = load->address + load->size;
    source.crash_address = word->crash_address;
    source.is_number = word->is_number;
    source.is_source = true;
    moment_target_read_present(examination->target);
    heap_word_block_find(examination, &source);
    return arena_copy(examination->arena, &source, sizeof source);
}

// The answer is the crash's report, with only the origins and notes about this store, and its source as the word.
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
    report_thread(scratch)->frames = origin->frames;
    analyze_frames(scratch, job->settings);
    answer->notes.count = 0;
    if (origin->culprit && origin->culprit == origin->frames.items)
        shared_store_place(answer, activation_at(&examination, 0), origin->culprit);
    origin->source = origin->culprit ? excerpt_read(answer, origin->culprit, 0) : NULL;
    answer->word = NULL;
    if (!is_vague && worker_step_begin("the source of a copy")) {
        examination.is_for_why = true;
        answer->word = source_find(&examination, job->crash->word, origin->culprit);
        analyze_frames(scratch, job->settings);
        worker_step_end();
    }
    answer->origins = scratch->origins;
    return answer;
}

void store_origin_take(const struct report *crash, struct target *target, const struct settings *settings,
                       struct store_finding *found)
{
    struct job job = {target, settings, crash};
    const struct report *answer = isolated_report(crash->arena, stack_inspect, &job, settings);
    if (answer) {
        *found = (struct store_finding){answer->origins.items[0], answer->notes, answer->word,
                                        answer->origins.count > 1 ? &answer->origins.items[1] : NULL};
    }
}
