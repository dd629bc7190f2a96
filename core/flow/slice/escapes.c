#include "core/flow/slice/escapes.h"

#include "core/debuginfo/formula.h"
#include "core/value/layout.h"

#include <stdlib.h>

// A variable, or several that share memory, or the gap between two.
struct extent {
    uint64_t start, end;
    bool is_scalar, holds_array;
};

struct taking {
    size_t node;
    uint64_t address; // 0 if it is computed
};

struct escapes {
    struct VECTOR_OF(struct taking) takings;
    struct VECTOR_OF(struct extent) variables; // sorted
    struct table reach_by_slot;                // a flag for each node that follows a taking
};

static bool is_frame_register(const struct activation *activation, size_t node, const struct operand *operand)
{
    uint64_t address;
    return operand->type == OPERAND_REGISTER && activation_frame_register(activation, node, operand->base, &address);
}

static void takings_add(struct activation *activation, size_t node)
{
    const struct instruction *at = activation_instruction(activation, node);
    bool sets_frame_register =
        at->operands[0].type == OPERAND_REGISTER && at->operands[0].is_written &&
        (at->operands[0].base == REGISTER_SP || graph_sets_frame_pointer(activation->graph, node));
    for (const struct operand *operand = at->operands; operand < at->operands + 2 && !sets_frame_register; operand++) {
        uint64_t base;
        if (operand->type == OPERAND_CONSTANT || operand->type == OPERAND_OTHER ||
            !activation_frame_register(activation, node, operand->base, &base))
            continue;
        bool is_copied = at->operation == OPERATION_MOVE || at->operation == OPERATION_PUSH;
        if (is_frame_register(activation, node, operand) && !operand->is_written)
            VECTOR_PUSH(activation->arena, &activation->escapes->takings, {node, is_copied ? base : 0});
        else if (at->operation == OPERATION_ADDRESS || (operand->index != REGISTER_NONE && operand->is_written))
            VECTOR_PUSH(activation->arena, &activation->escapes->takings, {node, base + operand->number});
    }
}

static bool type_holds_array(const struct type *type)
{
    const struct members *members = type_members(type_library(type) == LIBRARY_NONE ? type : NULL);
    FOR_EACH (member, members)
        if (type_sort(member->type) == TYPE_ARRAY)
            return true;
    return type_sort(type) == TYPE_ARRAY;
}

static int extent_compare(const void *left, const void *right)
{
    return COMPARE(((const struct extent *)left)->start, ((const struct extent *)right)->start);
}

static void variables_add(struct activation *activation)
{
    struct stored_variables stored = function_stored_variables(activation->arena, activation->graph->function);
    struct VECTOR_OF(struct extent) extents = {0};
    FOR_EACH (variable, &stored) {
        uint64_t base = activation->frame_address, size = layout_size(variable->type);
        if (!size ||
            (variable->formula.base == BASE_REGISTER &&
             !activation_frame_register(activation, activation->node, variable->formula.register_number, &base)))
            continue;
        bool is_scalar = type_sort(variable->type) != TYPE_ARRAY && type_sort(variable->type) != TYPE_STRUCT;
        uint64_t start = base + variable->formula.offset;
        VECTOR_PUSH(activation->arena, &extents, {start, start + size, is_scalar, type_holds_array(variable->type)});
    }
    VECTOR_SORT(&extents, extent_compare);
    struct extent *last = NULL;
    FOR_EACH (extent, &extents) {
        if (!last || extent->start >= last->end) {
            last = VECTOR_PUSH(activation->arena, &activation->escapes->variables, *extent);
            continue;
        }
        last->end = extent->end > last->end ? extent->end : last->end;
        last->is_scalar &= extent->is_scalar;
        last->holds_array |= extent->holds_array;
    }
}

static struct escapes *escapes_of(struct activation *activation)
{
    if (activation->escapes)
        return activation->escapes;
    activation->escapes = ARENA_NEW(activation->arena, struct escapes);
    for (size_t node = 0; node < activation->graph->root; node++)
        takings_add(activation, node);
    if (activation->escapes->takings.count && activation->graph->function)
        variables_add(activation);
    return activation->escapes;
}

static struct extent extent_holding(const struct escapes *escapes, uint64_t address)
{
    struct extent gap = {.start = 1, .end = UINT64_MAX};
    FOR_EACH (variable, &escapes->variables) {
        if (address < variable->start)
            break;
        if (address < variable->end)
            return *variable;
        gap.start = variable->end;
    }
    // Where no variable is described, an object can only begin at or below the slot.
    gap.end = address + 1;
    return gap;
}

static bool taking_may_hit(const struct taking *taking, const struct extent *extent)
{
    return taking->address ? taking->address >= extent->start && taking->address < extent->end : !extent->is_scalar;
}

bool slot_ever_escapes(struct activation *activation, uint64_t address)
{
    struct extent extent = extent_holding(escapes_of(activation), address);
    FOR_EACH (taking, &activation->escapes->takings)
        if (taking_may_hit(taking, &extent))
            return true;
    return false;
}

static const bool *reach_find(struct activation *activation, const struct extent *extent)
{
    const struct graph *graph = activation->graph;
    SCOPED_ARENA(arena);
    struct node_list pending = {0};
    FOR_EACH (taking, &activation->escapes->takings)
        if (taking_may_hit(taking, extent))
            VECTOR_PUSH(arena, &pending, taking->node);
    bool *is_reached = arena_alloc(activation->arena, graph->root + 1);
    while (pending.count) {
        size_t node = pending.items[--pending.count];
        activation->steps_left--;
        if (is_reached[node])
            continue;
        is_reached[node] = true;
        FOR_EACH (next, &graph->nodes[node].successors)
            VECTOR_PUSH(arena, &pending, *next);
    }
    return is_reached;
}

bool slot_has_escaped(struct activation *activation, uint64_t address, size_t node)
{
    struct escapes *escapes = escapes_of(activation);
    if (!escapes->takings.count)
        return false;
    void **slot = table_slot(activation->arena, &escapes->reach_by_slot, address);
    if (!*slot) {
        struct extent extent = extent_holding(escapes, address);
        *slot = (void *)reach_find(activation, &extent);
    }
    return ((const bool *)*slot)[node];
}

static bool memory_is_zero(struct target *target, uint64_t start, uint64_t end)
{
    uint8_t byte = 0;
    for (uint64_t at = end; at > start && !byte; at--)
        if (!target_read(target, at - 1, &byte, 1))
            return false;
    return !byte;
}

bool slot_may_be_overrun(struct activation *activation, uint64_t address, uint64_t value)
{
    FOR_EACH (variable, &escapes_of(activation)->variables) {
        bool is_suspect = variable->holds_array && variable->end <= address &&
                          slot_has_escaped(activation, variable->start, activation->node);
        // A run of zeros would have left its trace on the way.
        if (is_suspect && (value || memory_is_zero(activation->examination->target, variable->end - 1, address)))
            return true;
    }
    return false;
}
