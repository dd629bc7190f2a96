// Walks each way forwards, and keeps track of the constants in registers and in memory. Calls are taken to change no
// variable whose address the walk has not seen taken.
#include "core/flow/graph/endings.h"

#include "core/base/text.h"
#include "core/stack/code.h"

enum { SLOTS_MAX = 48, STEPS_MAX = 100000, FRAME_BYTES_MAX = 64 << 10 };
#define IMAGINED_STACK (UINT64_C(1) << 62)

enum knowledge { UNKNOWN, CONSTANT, FROM_EXCEPTION };

struct content {
    enum knowledge knowledge;
    uint64_t number;
};

struct slot {
    uint64_t address;
    unsigned size;
    struct content content;
};

struct way {
    uint64_t address;
    struct content registers[REGISTER_COUNT];
    struct content left, right; // of the last comparison
    unsigned compared_size;
    size_t slot_count;
    struct slot slots[SLOTS_MAX];
};

struct walk {
    struct examination *examination;
    struct arena *arena;
    struct walk_start start;
    int status;
    struct VECTOR_OF(struct way) pending;
    struct table seen;
    struct endings endings;
};

static struct content constant(uint64_t number)
{
    return (struct content){CONSTANT, number};
}

static bool register_is_from_exception(const struct way *way, int number)
{
    return number != REGISTER_NONE && way->registers[number].knowledge == FROM_EXCEPTION;
}

// 0 if it is not known.
static uint64_t address_of(const struct way *way, const struct operand *operand)
{
    struct content base = operand->base == REGISTER_NONE ? constant(0) : way->registers[operand->base];
    bool is_known = base.knowledge == CONSTANT && operand->index == REGISTER_NONE && !operand->is_thread_local;
    return is_known ? base.number + operand->number : 0;
}

static struct content memory_read(const struct walk *walk, const struct way *way, uint64_t address, unsigned size)
{
    for (const struct slot *slot = way->slots; slot < way->slots + way->slot_count; slot++)
        if (address < slot->address + slot->size && slot->address < address + size)
            return slot->address == address && slot->size >= size ? slot->content : (struct content){0};
    uint64_t number = 0;
    bool is_in_frame = walk->start.stack_pointer && address - walk->start.stack_pointer < FRAME_BYTES_MAX;
    if (is_in_frame && size <= WORD_SIZE && target_read(walk->examination->target, address, &number, size))
        return constant(number);
    return (struct content){0};
}

static void memory_write(struct walk *walk, struct way *way, struct slot written)
{
    size_t kept = 0;
    if (!written.address)
        return;
    for (const struct slot *slot = way->slots; slot < way->slots + way->slot_count; slot++)
        if (slot->address - written.address >= written.size || slot->size > written.size)
            way->slots[kept++] = *slot;
    way->slot_count = kept;
    // Without a frame to read, what is not listed is unknown anyway.
    if (!walk->start.stack_pointer && written.content.knowledge == UNKNOWN)
        return;
    if (kept == SLOTS_MAX)
        walk->endings.may_succeed = true;
    else
        way->slots[way->slot_count++] = written;
}

static struct content operand_read(const struct walk *walk, const struct way *way, const struct operand *operand)
{
    struct content content = {0};
    if (operand->type == OPERAND_CONSTANT)
        return constant(operand->number);
    bool is_of_exception = operand->type == OPERAND_MEMORY && register_is_from_exception(way, operand->base);
    if (operand->type == OPERAND_REGISTER || is_of_exception)
        content = way->registers[operand->base];
    else if (operand->type == OPERAND_MEMORY)
        content = memory_read(walk, way, address_of(way, operand), operand->size);
    content.number = number_truncate(content.number, operand->size);
    return content;
}

static bool is_in_stack(const struct way *way, uint64_t address)
{
    const struct content *top = &way->registers[REGISTER_SP];
    return top->knowledge == CONSTANT && address - top->number < FRAME_BYTES_MAX;
}

// Only the stack pointer is counted with, so that each loop comes to a way that has been seen.
static struct content result_of(struct walk *walk, struct way *way, const struct instruction *at)
{
    const struct operand *to = at->operands, *from = to + 1;
    struct content source = operand_read(walk, way, from), top = way->registers[REGISTER_SP];
    bool moves_stack = to->type == OPERAND_REGISTER && to->base == REGISTER_SP && source.knowledge == CONSTANT;
    uint64_t address = at->operation == OPERATION_ADDRESS ? address_of(way, from) : 0;
    if (at->operation == OPERATION_MOVE || at->operation == OPERATION_MOVE_SIGNED)
        return source;
    if (moves_stack && (at->operation == OPERATION_ADD || at->operation == OPERATION_SUBTRACT))
        return (struct content){top.knowledge,
                                top.number + (at->operation == OPERATION_ADD ? source.number : -source.number)};
    bool is_of_frame = from->base == REGISTER_SP || from->base == REGISTER_FP;
    if (!address || !is_of_frame || !is_in_stack(way, address))
        return source.knowledge == FROM_EXCEPTION ? source : (struct content){0};
    if (to->base != REGISTER_SP && to->base != REGISTER_FP)
        memory_write(walk, way, (struct slot){address, sizeof(int), {0}});
    return constant(address);
}

static void instruction_apply(struct walk *walk, struct way *way, const struct instruction *at)
{
    const struct operand *to = at->operands;
    struct content result = result_of(walk, way, at), top = way->registers[REGISTER_SP];
    struct content left = operand_read(walk, way, to), right = operand_read(walk, way, to + 1);
    if (at->operation == OPERATION_TEST && to->type == OPERAND_REGISTER && to[1].type == OPERAND_REGISTER &&
        to->base == to[1].base)
        right = constant(0);
    else if (at->operation != OPERATION_COMPARE)
        left = (struct content){0};
    if (at->operation != OPERATION_MOVE || at->is_clearing) {
        way->left = left;
        way->right = left.knowledge ? right : left;
        way->compared_size = to->size;
    }
    for (int number = 0; number < REGISTER_COUNT; number++)
        if (at->changed_registers >> number & 1)
            way->registers[number] = (struct content){0};
    if (at->operation == OPERATION_PUSH || at->operation == OPERATION_POP)
        way->registers[REGISTER_SP] = (struct content){
            top.knowledge, at->operation == OPERATION_POP ? top.number + WORD_SIZE : top.number - WORD_SIZE};
    else if (at->operation == OPERATION_CALL)
        way->registers[REGISTER_SP] = top;
    else if (to->is_written && to->type == OPERAND_REGISTER)
        way->registers[to->base] = result;
    else if (to->is_written && to->type == OPERAND_MEMORY)
        memory_write(walk, way, (struct slot){address_of(way, to), to->size, result});
}

static void ending_add(struct walk *walk, struct content status)
{
    bool is_constant = status.knowledge == CONSTANT;
    if (status.knowledge == FROM_EXCEPTION || (is_constant && (uint8_t)status.number == walk->status))
        walk->endings.may_give_status = true;
    else if (is_constant && (uint8_t)status.number)
        walk->endings.may_fail_otherwise = true;
    else
        walk->endings.may_succeed = true;
}

// What follows a call that never returns may be another exception's landing pad.
static bool call_leaves_walk(const char *symbol)
{
    return text_among(symbol,
                      "abort __stack_chk_fail __assert_fail __cxa_throw __cxa_rethrow __cxa_begin_catch "
                      "_Unwind_Resume _ZSt9terminatev __clang_call_terminate __cxa_throw_bad_array_new_length") ||
           (text_starts(symbol, "_ZSt") && text_contains(symbol, "__throw_"));
}

// Returns whether the way goes on.
static bool call_follow(struct walk *walk, struct way *way, const struct instruction *at)
{
    const char *symbol = code_destination(walk->examination->space, at).symbol;
    if (text_among(symbol, "exit _exit _Exit quick_exit")) {
        ending_add(walk, way->registers[architecture.argument_registers[0]]);
        return false;
    }
    bool is_given_exception = register_is_from_exception(way, architecture.argument_registers[0]);
    instruction_apply(walk, way, at);
    if (is_given_exception && !text_equal(symbol, "__cxa_end_catch"))
        way->registers[REGISTER_RESULT].knowledge = FROM_EXCEPTION;
    return !call_leaves_walk(symbol);
}

static void branch_follow(struct walk *walk, struct way *way, const struct instruction *at)
{
    const struct operand *tested = &at->operands[1];
    bool is_of_register = tested->type == OPERAND_REGISTER;
    struct content left = is_of_register ? operand_read(walk, way, tested) : way->left;
    struct content right = is_of_register ? constant(0) : way->right;
    unsigned size = is_of_register ? tested->size : way->compared_size;
    bool is_decided = at->condition && left.knowledge == CONSTANT && right.knowledge == CONSTANT;
    if (!is_decided)
        VECTOR_PUSH(walk->arena, &walk->pending, *way)->address = instruction_jump_target(at);
    else if (condition_holds(at->condition, number_truncate(left.number, size), number_truncate(right.number, size),
                             size))
        way->address = instruction_jump_target(at);
}

static uint64_t content_mix(uint64_t hash, struct content content)
{
    return ((hash ^ content.knowledge) * 0x100000001b3 ^ content.number) * 0x9e3779b97f4a7c15 + 1;
}

static bool way_is_new(struct walk *walk, const struct way *way)
{
    uint64_t hash = content_mix(content_mix(way->address, way->left), way->right), slots = 0;
    for (int number = 0; number < REGISTER_COUNT; number++)
        hash = content_mix(hash, way->registers[number]);
    for (const struct slot *slot = way->slots; slot < way->slots + way->slot_count; slot++)
        slots += content_mix(slot->address, slot->content);
    void **mark = table_slot(walk->arena, &walk->seen, hash ^ slots);
    bool is_new = !*mark;
    *mark = walk;
    return is_new;
}

// Returns whether the way goes on.
static bool way_step(struct walk *walk, struct way *way)
{
    struct instruction at;
    if (!code_instruction_at(walk->examination->space, way->address, &at)) {
        walk->endings.may_succeed = true;
        return false;
    }
    way->address = at.address + at.size;
    switch (at.operation) {
    case OPERATION_RETURN:
        ending_add(walk, way->registers[REGISTER_RESULT]);
        return false;
    case OPERATION_TRAP:
    case OPERATION_BREAKPOINT:
    case OPERATION_STOP:
        return false;
    case OPERATION_CALL:
        return call_follow(walk, way, &at);
    case OPERATION_JUMP:
        way->address = instruction_jump_target(&at);
        return way_is_new(walk, way);
    case OPERATION_BRANCH:
        branch_follow(walk, way, &at);
        return way_is_new(walk, way);
    default:
        instruction_apply(walk, way, &at);
        return true;
    }
}

struct endings endings_find(struct examination *examination, struct walk_start start, int status)
{
    SCOPED_ARENA(arena);
    struct walk walk = {examination, arena, start, .status = status};
    struct way *first = VECTOR_PUSH(arena, &walk.pending, {.address = start.address});
    first->registers[REGISTER_RESULT].knowledge = start.is_in_handler ? FROM_EXCEPTION : UNKNOWN;
    first->registers[REGISTER_SP] = constant(start.stack_pointer ? start.stack_pointer : IMAGINED_STACK);
    if (start.stack_pointer && is_in_stack(first, start.frame_pointer))
        first->registers[REGISTER_FP] = constant(start.frame_pointer);
    for (int steps = 0; walk.pending.count && !walk.endings.may_succeed;) {
        struct way way = walk.pending.items[--walk.pending.count];
        bool goes_on = way_is_new(&walk, &way);
        while (goes_on && !walk.endings.may_succeed) {
            goes_on = way_step(&walk, &way);
            walk.endings.may_succeed |= ++steps > STEPS_MAX;
        }
    }
    return walk.endings;
}
