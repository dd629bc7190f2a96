#include "core/commands/why/store_stack.h"

#include "core/flow/slice/lift.h"
#include "core/flow/slice/merged_tails.h"
#include "core/flow/slice/returns.h"
#include "core/flow/slice/term_value.h"
#include "core/inspect/inspection.h"
#include "core/inspect/isolated.h"
#include "core/report/json.h"
#include "core/runtime/shim/records.h"
#include "core/stack/code.h"
#include "core/stack/report_frames.h"
#include "core/stack/tail_calls.h"
#include <stdlib.h>
#include <string.h>

struct job {
    struct target *target;
    const struct settings *settings;
    const struct watched_word *word;
    struct store_sharing sharing;
};

static const struct operand *stored_operand(const struct instruction *instruction)
{
    for (const struct operand *operand = instruction->operands; operand < instruction->operands + OPERANDS_MAX;
         operand++)
        if (operand->type == OPERAND_MEMORY && operand->is_written)
            return operand;
    return NULL;
}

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
    const struct operand *operand = before ? stored_operand(instruction_first_part(before)) : NULL;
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

// The join or selection that a move's value comes from, or NULL.
static struct term *stored_choice(struct activation *activation, const struct instruction *store)
{
    size_t node = (size_t)(store - activation->graph->code.items);
    struct term *source = term_source(activation, operand_lift(activation, node, &store->operands[1])).term;
    return store->operation == OPERATION_MOVE && (source->sort == TERM_SELECT || source->sort == TERM_JOIN) ? source
                                                                                                            : NULL;
}

static bool is_choice_of_constants(struct activation *activation, const struct term *choice)
{
    return choice && choice->sort == TERM_SELECT &&
           term_source(activation, choice->parts[0]).term->sort == TERM_CONSTANT &&
           term_source(activation, choice->parts[1]).term->sort == TERM_CONSTANT;
}

static void own_stores_find(const struct activation *activation, struct store_sharing *sharing)
{
    const struct places *own = activation_places(activation, activation->node);
    for (size_t node = 0; own->count && node < activation->graph->root; node++) {
        const struct instruction *at = activation_instruction(activation, node);
        const struct place *place = stored_operand(at) ? place_in_call(activation, node, own->items) : NULL;
        if (place && instruction_last_part(at) != activation_instruction(activation, activation->node) &&
            abs(place->line - own->items[0].line) <= NEIGHBOUR_LINES)
            sharing->has_own_store[place->line - own->items[0].line + NEIGHBOUR_LINES] = true;
    }
}

static struct store_sharing sharing_judge(struct activation *activation, const struct watched_word *word)
{
    struct store_sharing sharing = {STORE_OWN, {0}};
    if (!activation_is_traceable(activation) || !activation_is_optimised(activation, activation->node))
        return sharing;
    const struct instruction *store = instruction_first_part(activation_instruction(activation, activation->node));
    bool stores_pair = store->operands[OPERANDS_MAX - 1].is_written;
    const struct operand *operand = stored_operand(store);
    const struct places *places = activation_places(activation, activation->node);
    if (places->count && places->items[0].is_line_guessed)
        sharing.sort = STORE_LINELESS;
    else if (stores_pair || (operand && operand->size > (unsigned)word->size))
        sharing.sort = STORE_WIDE;
    else if (operand && is_choice_of_constants(activation, stored_choice(activation, store)))
        sharing.sort = STORE_TWO_CONSTANTS;
    else if (operand && (stored_choice(activation, store) || node_may_be_merged(activation, activation->node)))
        sharing.sort = STORE_BRANCHES;
    own_stores_find(activation, &sharing);
    return sharing;
}

static struct report *stack_inspect(void *argument, struct error *error)
{
    (void)error;
    struct job *job = argument;
    struct inspection inspection = inspection_open(job->target, job->settings);
    struct report *report = report_create(job->target->arena);
    struct examination examination = examination_start(&inspection, report);
    examination.stack =
        stack_unwind(examination.arena, examination.stepper, &job->target->threads.items[0].registers, true);
    innermost_settle(&examination, job->word);
    tail_calls_restore(&examination, &examination.stack.frames, false);
    bool is_vague = innermost_callee_restore(&examination);
    struct frames frames = frames_from_stack(&examination, &examination.stack.frames);
    if (is_vague)
        second_frame_blur(&frames);
    job->sharing = sharing_judge(activation_at(&examination, 0), job->word);
    // A report does not save this flag, so it travels in one that is not set yet.
    FOR_EACH (frame, &frames)
        frame->user = frame->is_generated_destructor;
    report_thread(report)->frames = frames;
    report->fingerprint = "0000000000000000";
    report->kind = KIND_ERROR;
    return report;
}

static void stack_pack(struct report *report, struct buffer *packed, void *argument)
{
    buffer_add_bytes(packed, (const char *)&((const struct job *)argument)->sharing, sizeof(struct store_sharing));
    json_finish(report_to_json(report), JSON_COMPACT, packed);
}

struct store_stack store_stack_take(struct arena *arena, struct target *target, const struct settings *settings,
                                    const struct watched_word *word)
{
    struct job job = {target, settings, word, {STORE_OWN, {0}}};
    struct buffer packed = buffer_in(arena);
    struct error error;
    struct report *report =
        isolated_run((struct isolated_job){stack_inspect, stack_pack, &job}, settings, &packed, &error)
            ? report_parse(arena, packed.text + sizeof job.sharing, packed.length - sizeof job.sharing, &error)
            : NULL;
    if (!report)
        return (struct store_stack){0};
    struct frames *frames = &report_thread(report)->frames;
    FOR_EACH (frame, frames) {
        frame->is_generated_destructor = frame->user;
        frame->user = frame->is_located = false;
    }
    memcpy(&job.sharing, packed.text, sizeof job.sharing);
    return (struct store_stack){*frames, job.sharing};
}
