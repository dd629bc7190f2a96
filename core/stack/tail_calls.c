#include "core/stack/tail_calls.h"

#include "core/base/text.h"
#include "core/stack/code.h"

enum { TAIL_CHAIN_MAX = 4, TAIL_SEARCH_FRAMES = 32 };

// A function's cold part lies elsewhere, under its name with a suffix.
static bool is_in_function(struct examination *examination, uint64_t address, uint64_t entry)
{
    uint64_t start, end;
    if (stepper_function_range(examination->stepper, address, &start, &end) && entry >= start && entry < end)
        return true;
    const struct image *image = space_image_at(examination->space, entry);
    if (!image || image != space_image_at(examination->space, address))
        return false;
    const struct symbol *function = module_function_at(image->module, entry - image->bias);
    const struct symbol *part = module_function_at(image->module, address - image->bias);
    return function && part && text_starts(text_after(part->name, function->name), ".cold");
}

struct candidates {
    const struct instruction *latest;
    int count;
    bool differ; // in their lines, or in where they lead
};

static bool jumps_are_alike(struct examination *examination, const struct instruction *left,
                            const struct instruction *right)
{
    const struct image *image = space_image_at(examination->space, left->address);
    if (!instruction_jump_target(left) || instruction_jump_target(left) != instruction_jump_target(right))
        return false;
    const struct places *lefts = module_places(image->module, left->address - image->bias);
    const struct places *rights = module_places(image->module, right->address - image->bias);
    bool are_alike = lefts->count && lefts->count == rights->count;
    for (size_t i = 0; are_alike && i < lefts->count; i++)
        are_alike = lefts->items[i].line == rights->items[i].line && !lefts->items[i].is_line_guessed &&
                    !rights->items[i].is_line_guessed && text_equal(lefts->items[i].file, rights->items[i].file);
    return are_alike;
}

static void candidate_add(struct examination *examination, struct candidates *candidates,
                          const struct instruction *jump)
{
    candidates->differ =
        candidates->differ || (candidates->count && !jumps_are_alike(examination, candidates->latest, jump));
    candidates->latest = jump;
    candidates->count++;
}

// A compiler copies a statement into each way that leads to it, and any copy then has its line.
static struct candidates only_candidate(const struct candidates *candidates)
{
    return candidates->differ ? (struct candidates){0} : *candidates;
}

// The one jump that can have left the function at `entry` for `inner`, or its copies. An `inner` without registers
// stands for a hook.
static struct candidates exit_jump(struct examination *examination, uint64_t entry, const struct stack_frame *inner)
{
    struct space *space = examination->space;
    struct instructions code = code_function_at(examination->arena, examination->stepper, entry);
    struct candidates any = {0}, direct = {0}, indirect = {0};
    bool is_from_hook = !inner->registers.known;
    FOR_EACH (jump, &code) {
        uint64_t target = instruction_jump_target(jump);
        if ((jump->operation != OPERATION_JUMP && !target) || instructions_at(&code, target) ||
            (target && is_in_function(examination, target, entry)))
            continue;
        struct destination destination = code_destination(space, jump);
        candidate_add(examination, &any, jump);
        if (destination.address &&
            (is_from_hook ? code_is_ours(space, destination.address)
                          : is_in_function(examination, stack_frame_address(inner), destination.address)))
            candidate_add(examination, &direct, jump);
        if (!target && !destination.symbol)
            candidate_add(examination, &indirect, jump);
    }
    // A jump through a pointer may have led to the same function.
    if (direct.count && indirect.count && !is_from_hook)
        return (struct candidates){0};
    if (direct.count || is_from_hook)
        return only_candidate(&direct);
    return only_candidate(space_image_at(space, stack_frame_address(inner)) ? &any : &indirect);
}

// This needs no symbol, and looking one up is a scan of the module's table.
static bool stays_in_hidden_module(struct examination *examination, uint64_t return_address)
{
    struct space *space = examination->space;
    const struct image *image = space_image_at(space, return_address - 1);
    uint64_t called = code_direct_callee(space, return_address);
    return image && called && !policy_wants_lines(&examination->policy, image->module) &&
           !code_may_be_stub(space, called);
}

// Its module's lines are wanted, and the frame that runs in its place is another function's.
static bool is_shown_and_left(struct examination *examination, uint64_t entry, const struct stack_frame *inner)
{
    const struct image *image = entry ? space_image_at(examination->space, entry) : NULL;
    return image && policy_wants_lines(&examination->policy, image->module) &&
           !is_in_function(examination, stack_frame_address(inner), entry);
}

void tail_calls_from(struct examination *examination, struct stack_frames *frames, struct stack_frame inner,
                     uint64_t entry)
{
    struct stack_frame chain[TAIL_CHAIN_MAX];
    size_t count = 0;
    uint64_t address = stack_frame_address(&inner);
    while (count < TAIL_CHAIN_MAX && is_shown_and_left(examination, entry, &inner)) {
        struct candidates jumps = exit_jump(examination, entry, &inner);
        const struct instruction *jump = jumps.latest;
        if (!jump)
            break;
        // After a jump through a bad pointer, nothing has run that could change a register.
        chain[count] = (struct stack_frame){
            .position = inner.position, .is_tail_call = true, .is_exact = true, .is_one_of_several = jumps.count > 1};
        if (inner.is_exact && !target_mapping(examination->target, address))
            chain[count].registers = inner.registers;
        entry = code_destination(examination->space, jump).address;
        if (entry)
            chain[count].registers.known = 0;
        register_set(&chain[count++].registers, REGISTER_PC, jump->address);
    }
    while (count)
        VECTOR_PUSH(examination->arena, frames, chain[--count]);
}

static void tail_calls_add(struct examination *examination, struct stack_frames *frames, struct stack_frame inner,
                           uint64_t return_address)
{
    if (!stays_in_hidden_module(examination, return_address))
        tail_calls_from(examination, frames, inner, code_callee(examination->space, return_address).address);
}

bool function_has_left(struct examination *examination, uint64_t entry, const struct stack_frame *inner)
{
    if (!is_shown_and_left(examination, entry, inner))
        return false;
    const struct image *image = space_image_at(examination->space, entry);
    return module_function_place(image->module, entry - image->bias);
}

void tail_calls_restore(struct examination *examination, struct stack_frames *frames, bool is_from_hook)
{
    struct stack_frames restored = {0};
    if (is_from_hook && frames->count)
        tail_calls_add(examination, &restored, (struct stack_frame){0}, frames->items[0].registers.values[REGISTER_PC]);
    FOR_EACH (frame, frames) {
        // In a folded recursion, neighbours in the list need not be caller and callee.
        if (frame > frames->items && frame < frames->items + TAIL_SEARCH_FRAMES && !frame->is_exact &&
            !frame->repeats && !frame[-1].repeats)
            tail_calls_add(examination, &restored, frame[-1], frame->registers.values[REGISTER_PC]);
        VECTOR_PUSH(examination->arena, &restored, *frame);
    }
    *frames = restored;
}
