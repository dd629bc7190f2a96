// Optimised code addresses its frame from the stack pointer, which moves as it pushes a call's arguments.
#include "core/flow/graph/stack_heights.h"

static struct stack_height height_plus(struct stack_height height, uint64_t offset)
{
    height.offset += offset;
    return height;
}

static struct stack_height register_height(const struct node *node, int number)
{
    if (number == REGISTER_SP)
        return node->stack_pointer;
    return number == REGISTER_FP ? node->frame_pointer : (struct stack_height){0};
}

// What the instruction leaves in one of the two registers.
static struct stack_height height_after(const struct instruction *at, const struct node *node, int number)
{
    const struct operand *to = &at->operands[0], *from = &at->operands[1];
    struct stack_height own = register_height(node, number), unknown = {0};
    bool is_destination = to->type == OPERAND_REGISTER && to->base == number && to->size == WORD_SIZE;
    if (!(at->changed_registers >> number & 1))
        return own;
    if (number == REGISTER_SP && at->operation == OPERATION_PUSH)
        return height_plus(own, -(uint64_t)WORD_SIZE);
    if (number == REGISTER_SP && at->operation == OPERATION_POP && !is_destination)
        return height_plus(own, WORD_SIZE);
    if (number == REGISTER_SP && at->operation == OPERATION_LEAVE)
        return height_plus(node->frame_pointer, WORD_SIZE);
    if (!is_destination)
        return unknown;
    if (from->type == OPERAND_CONSTANT && (at->operation == OPERATION_ADD || at->operation == OPERATION_SUBTRACT))
        return height_plus(own, at->operation == OPERATION_ADD ? from->number : -from->number);
    if (at->operation == OPERATION_MOVE && from->type == OPERAND_REGISTER)
        return register_height(node, from->base);
    if (at->operation == OPERATION_ADDRESS && from->index == REGISTER_NONE)
        return height_plus(register_height(node, from->base), from->number);
    return unknown;
}

static bool heights_equal(struct stack_height left, struct stack_height right)
{
    return left.is_known == right.is_known && left.unknown_change == right.unknown_change &&
           left.offset == right.offset;
}

// Returns whether the node is new, or has lost its frame pointer: that register may serve for anything.
static bool heights_arrive(struct node *node, struct stack_height stack_pointer, struct stack_height frame_pointer)
{
    if (!node->is_reached) {
        node->is_reached = true;
        node->stack_pointer = stack_pointer;
        node->frame_pointer = frame_pointer;
        return true;
    }
    bool is_lost = node->frame_pointer.is_known && !heights_equal(node->frame_pointer, frame_pointer);
    if (is_lost)
        node->frame_pointer = (struct stack_height){0};
    return is_lost;
}

static void heights_pass_on(struct arena *arena, struct graph *graph, size_t index, struct node_list *pending)
{
    struct node *node = &graph->nodes[index];
    const struct instruction *at = &graph->code.items[index];
    struct stack_height stack_pointer = height_after(at, node, REGISTER_SP);
    struct stack_height frame_pointer = height_after(at, node, REGISTER_FP);
    if (!stack_pointer.is_known)
        stack_pointer = (struct stack_height){.is_known = true, .unknown_change = index};
    size_t kept = 0;
    FOR_EACH (next, &node->successors) {
        struct node *successor = &graph->nodes[*next];
        bool is_impossible_return = at->operation == OPERATION_CALL && *next == index + 1 && successor->is_reached &&
                                    successor->stack_pointer.unknown_change == stack_pointer.unknown_change &&
                                    successor->stack_pointer.offset != stack_pointer.offset;
        if (is_impossible_return)
            continue;
        node->successors.items[kept++] = *next;
        if (heights_arrive(successor, stack_pointer, frame_pointer))
            VECTOR_PUSH(arena, pending, *next);
    }
    node->successors.count = kept;
}

void stack_heights_find(struct graph *graph)
{
    SCOPED_ARENA(arena);
    struct node_list pending = {0}, calls = {0};
    struct stack_height at_entry = {.is_known = true, .unknown_change = graph->root}, unknown = {0};
    heights_arrive(&graph->nodes[graph->root], at_entry, unknown);
    FOR_EACH (entry, &graph->nodes[graph->root].successors) {
        heights_arrive(&graph->nodes[*entry], at_entry, unknown);
        VECTOR_PUSH(arena, &pending, *entry);
    }
    // Calls wait, so that the ways that are certain come first.
    for (size_t calls_done = 0; pending.count || calls_done < calls.count;) {
        bool is_due = !pending.count;
        size_t index = is_due ? calls.items[calls_done++] : pending.items[--pending.count];
        if (!is_due && graph->code.items[index].operation == OPERATION_CALL)
            VECTOR_PUSH(arena, &calls, index);
        else
            heights_pass_on(arena, graph, index, &pending);
    }
}

static bool saves_frame_pointer(const struct graph *graph, size_t index, struct stack_height place)
{
    const struct instruction *at = &graph->code.items[index];
    const struct operand *first = &at->operands[0], *second = &at->operands[1];
    struct stack_height stack_pointer = graph->nodes[index].stack_pointer;
    if (at->operation == OPERATION_PUSH)
        return first->type == OPERAND_REGISTER && first->base == REGISTER_FP &&
               heights_equal(height_plus(stack_pointer, -(uint64_t)WORD_SIZE), place);
    return at->operation == OPERATION_MOVE && second->type == OPERAND_REGISTER && second->base == REGISTER_FP &&
           first->type == OPERAND_MEMORY && first->base == REGISTER_SP &&
           heights_equal(height_plus(stack_pointer, first->number), place);
}

bool graph_sets_frame_pointer(const struct graph *graph, size_t node)
{
    enum { SAVE_DISTANCE_MAX = 32 };
    const struct instruction *at = &graph->code.items[node];
    struct stack_height place = height_after(at, &graph->nodes[node], REGISTER_FP);
    if (!(at->changed_registers >> REGISTER_FP & 1) || !place.is_known)
        return false;
    for (size_t back = 1; back <= node && back <= SAVE_DISTANCE_MAX; back++)
        if (saves_frame_pointer(graph, node - back, place))
            return true;
    return false;
}
