// The other analyses know a slot by its offset from the stack or frame pointer, and a global by its fixed address.
#include "core/flow/graph/built_addresses.h"

#include <string.h>

struct content {
    enum { CONTENT_UNKNOWN, CONTENT_NUMBER, CONTENT_ADDRESS } sort;
    int base; // of an address: the stack or frame pointer, or REGISTER_NONE
    uint64_t number;
};

struct contents {
    struct content registers[REGISTER_PC];
};

struct folding {
    struct arena *arena;
    struct graph *graph;
    const struct instruction *decoded;
    bool *starts_block;
    struct contents **on_arrival; // for each block's first node
    struct node_list pending;
};

static bool is_frame_register(int number)
{
    return number == REGISTER_SP || number == REGISTER_FP;
}

static struct content content_of(const struct contents *contents, int number)
{
    if (is_frame_register(number))
        return (struct content){CONTENT_ADDRESS, number, 0};
    return number >= 0 && number < REGISTER_PC ? contents->registers[number] : (struct content){0};
}

// A number stays where it is used as a pointer, for that is what a report traces.
static void operand_fold(const struct contents *contents, struct operand *operand)
{
    struct content base = content_of(contents, operand->base), index = content_of(contents, operand->index);
    if (operand->type != OPERAND_MEMORY)
        return;
    // An address that was added to an index stands in second place.
    if (base.sort != CONTENT_ADDRESS && index.sort == CONTENT_ADDRESS && operand->scale == 1 && !operand->narrow_size) {
        operand->index = operand->base;
        base = index;
        index = content_of(contents, operand->index);
    }
    if (base.sort != CONTENT_ADDRESS)
        return;
    operand->base = base.base;
    operand->number += base.number;
    if (index.sort == CONTENT_NUMBER && is_frame_register(base.base) && !operand->narrow_size) {
        operand->number += index.number * operand->scale;
        operand->index = REGISTER_NONE;
    }
}

static struct content result_of(const struct contents *contents, const struct instruction *at)
{
    const struct operand *to = &at->operands[0], *from = &at->operands[1];
    struct content before = content_of(contents, to->base);
    bool is_whole = to->size == WORD_SIZE && from->size == WORD_SIZE;
    if (at->operation == OPERATION_MOVE && from->type == OPERAND_CONSTANT)
        return (struct content){CONTENT_NUMBER, REGISTER_NONE, from->number};
    if (at->operation == OPERATION_INSERT && before.sort == CONTENT_NUMBER)
        return (struct content){CONTENT_NUMBER, REGISTER_NONE,
                                number_truncate((before.number & ~at->operands[2].number) | from->number, to->size)};
    if (at->operation == OPERATION_MOVE && from->type == OPERAND_REGISTER && is_whole)
        return content_of(contents, from->base);
    if (at->operation == OPERATION_ADDRESS && is_whole && from->index == REGISTER_NONE && !from->is_thread_local &&
        (from->base == REGISTER_NONE || is_frame_register(from->base)))
        return (struct content){CONTENT_ADDRESS, from->base, from->number};
    return (struct content){0};
}

static void contents_advance(struct contents *contents, const struct instruction *at)
{
    const struct operand *to = &at->operands[0];
    bool assigns = to->type == OPERAND_REGISTER && to->is_written;
    struct content result = assigns ? result_of(contents, at) : (struct content){0};
    for (int number = 0; at->changed_registers && number < REGISTER_PC; number++) {
        struct content *content = &contents->registers[number];
        bool has_lost_base = content->sort == CONTENT_ADDRESS && is_frame_register(content->base) &&
                             at->changed_registers >> content->base & 1;
        if (has_lost_base && result.sort == CONTENT_ADDRESS && result.base == to->base && to->base == content->base)
            content->number -= result.number;
        else if (has_lost_base)
            *content = (struct content){0};
        if (at->changed_registers >> number & 1)
            *content = (struct content){0};
    }
    if (assigns && !is_frame_register(to->base))
        contents->registers[to->base] = result;
}

static void block_arrive(struct folding *folding, size_t node, const struct contents *contents)
{
    struct contents *known = folding->on_arrival[node];
    bool has_changed = !known;
    if (!known)
        folding->on_arrival[node] = arena_copy(folding->arena, contents, sizeof *contents);
    for (int number = 0; known && number < REGISTER_PC; number++) {
        struct content *content = &known->registers[number];
        if (content->sort != CONTENT_UNKNOWN && memcmp(content, &contents->registers[number], sizeof *content) != 0) {
            *content = (struct content){0};
            has_changed = true;
        }
    }
    if (has_changed)
        VECTOR_PUSH(folding->arena, &folding->pending, node);
}

static void block_fold(struct folding *folding, size_t node)
{
    struct graph *graph = folding->graph;
    struct contents contents = *folding->on_arrival[node];
    for (bool goes_on = true; goes_on; node++) {
        struct instruction *at = &graph->code.items[node];
        *at = folding->decoded[node];
        for (struct operand *operand = at->operands; operand < at->operands + OPERANDS_MAX; operand++)
            operand_fold(&contents, operand);
        contents_advance(&contents, at);
        goes_on = false;
        FOR_EACH (next, &graph->nodes[node].successors) {
            if (folding->starts_block[*next])
                block_arrive(folding, *next, &contents);
            else
                goes_on = true;
        }
    }
}

void built_addresses_fold(struct graph *graph, const struct instruction *decoded)
{
    SCOPED_ARENA(arena);
    struct folding folding = {arena,
                              graph,
                              decoded,
                              arena_alloc(arena, graph->root + 1),
                              arena_alloc(arena, (graph->root + 1) * sizeof(struct contents *)),
                              {0}};
    for (size_t node = 0; node <= graph->root; node++)
        FOR_EACH (next, &graph->nodes[node].successors)
            folding.starts_block[*next] |= *next != node + 1;
    FOR_EACH (entry, &graph->nodes[graph->root].successors)
        block_arrive(&folding, *entry, &(struct contents){0});
    while (folding.pending.count)
        block_fold(&folding, folding.pending.items[--folding.pending.count]);
}
