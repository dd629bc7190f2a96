#include "core/flow/graph/hidden_edges.h"

#include "core/base/text.h"
#include "core/debuginfo/landing_pads.h"
#include "core/flow/graph/built_addresses.h"
#include "core/flow/graph/jump_tables.h"

enum { DYING_FUNCTION_BYTES_MAX = 1024, NESTED_TABLES_MAX = 6 };
#define OUTLINED_PREFIX "OUTLINED_FUNCTION_"

static void landing_pads_connect(struct graph *graph, const struct code_range *part)
{
    SCOPED_ARENA(arena);
    uint64_t table = stepper_exception_table(graph->stepper, part->start);
    struct landing_pads pads = {0};
    if (table && !landing_pads_read(arena, graph->image->module, table - graph->image->bias, part->start, &pads))
        graph->is_complete = false;
    FOR_EACH (pad, &pads) {
        size_t node = graph_node_at(graph, pad->start);
        for (; node < graph->root && graph->code.items[node].address < pad->end; node++)
            if (graph->code.items[node].operation == OPERATION_CALL)
                graph->is_complete &= graph_connect(graph, node, pad->address);
    }
}

static bool function_may_return(struct graph *graph, uint64_t entry)
{
    uint64_t start, end;
    if (!stepper_function_range(graph->stepper, entry, &start, &end) || end - start > DYING_FUNCTION_BYTES_MAX)
        return true;
    struct instruction at;
    for (uint64_t address = start; address < end; address += at.size) {
        if (!code_instruction_at(stepper_space(graph->stepper), address, &at) || at.operation == OPERATION_RETURN)
            return true;
        uint64_t target = instruction_jump_target(&at);
        if ((at.operation == OPERATION_JUMP || target) && (target < start || target >= end))
            return true;
    }
    return false;
}

static bool call_may_return(struct graph *graph, const struct instruction *call)
{
    struct space *space = stepper_space(graph->stepper);
    struct destination callee = code_destination(space, call);
    bool is_library_throw = text_starts(callee.symbol, "_ZSt") && text_contains(callee.symbol, "__throw_");
    if (is_library_throw ||
        text_among(callee.symbol, "abort exit _exit _Exit quick_exit __assert_fail __stack_chk_fail __cxa_throw "
                                  "__cxa_rethrow _Unwind_Resume _ZSt9terminatev longjmp _longjmp siglongjmp "
                                  "__longjmp_chk pthread_exit err errx __cxa_throw_bad_array_new_length"))
        return false;
    return space_image_at(space, callee.address) != graph->image || function_may_return(graph, callee.address);
}

// What follows such a call belongs to some other way, so only calls before a join need a look.
static void dead_returns_remove(struct graph *graph)
{
    SCOPED_ARENA(arena);
    bool *is_jumped_to = arena_alloc(arena, graph->root + 1);
    for (size_t node = 0; node < graph->root; node++)
        FOR_EACH (next, &graph->nodes[node].successors)
            is_jumped_to[*next] |= *next != node + 1;
    for (size_t node = 0; node < graph->root; node++) {
        struct node_list *successors = &graph->nodes[node].successors;
        if (graph->code.items[node].operation != OPERATION_CALL || !successors->count ||
            successors->items[0] != node + 1)
            continue;
        size_t next = node + 1;
        while (next < graph->root && !is_jumped_to[next] && graph->code.items[next].operation == OPERATION_NOTHING)
            next++;
        if (is_jumped_to[next] && !call_may_return(graph, &graph->code.items[node]))
            successors->items[0] = successors->items[--successors->count];
    }
}

// A table's address shows once the way to its jump has been folded, and its cases may lead to further tables.
static void tables_and_addresses_resolve(struct graph *graph)
{
    SCOPED_ARENA(arena);
    const struct instruction *decoded = arena_copy(arena, graph->code.items, graph->root * sizeof *decoded);
    for (int round = 0; round < NESTED_TABLES_MAX; round++) {
        built_addresses_fold(graph, decoded);
        if (!jump_tables_connect(graph))
            return;
    }
    graph->is_complete = false;
}

// At -Oz, clang moves repeated instructions into routines that work on their caller's frame and registers.
static bool calls_outlined_code(struct graph *graph)
{
    if (!module_symbol_address(graph->image->module, OUTLINED_PREFIX "0", false))
        return false;
    FOR_EACH (at, &graph->code)
        if ((at->operation == OPERATION_CALL || at->operation == OPERATION_JUMP) &&
            text_starts(code_destination(stepper_space(graph->stepper), at).symbol, OUTLINED_PREFIX))
            return true;
    return false;
}

void hidden_edges_add(struct graph *graph)
{
    if (!ADDRESSES_ARE_BUILT)
        jump_tables_connect(graph);
    FOR_EACH (part, &graph->parts)
        landing_pads_connect(graph, part);
    dead_returns_remove(graph);
    if (ADDRESSES_ARE_BUILT && graph->root)
        tables_and_addresses_resolve(graph);
    if (CODE_MAY_BE_OUTLINED && calls_outlined_code(graph))
        graph->is_complete = false;
}
