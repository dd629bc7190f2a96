#include "core/flow/name/initialisation.h"

#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/flow/name/call_paths.h"
#include "core/flow/slice/lift.h"
#include "core/flow/slice/returns.h"

enum { SETUP_MAX = 12, DESTRUCTOR_SETUP_MAX = 2, PROLOGUE_MAX = 32 };

// How far a path has got with the slot. Later ones imply more.
enum slot_state { SLOT_UNTOUCHED, SLOT_MAYBE_STORED, SLOT_ADDRESS_TAKEN, SLOT_STORED, SLOT_DESTROYED };

struct path_state {
    size_t instruction;
    enum slot_state slot;
};

struct slot_search {
    const struct site *site;
    const struct graph *graph;
    struct arena *arena;
    uint64_t start, size;
    bool is_optimised;
    uint8_t *states_seen; // for each instruction, a bit for each slot_state
    struct VECTOR_OF(struct path_state) pending;
};

static bool is_frame_based(const struct slot_search *search, const struct instruction *at,
                           const struct operand *operand)
{
    const struct node *node = &search->graph->nodes[at - search->graph->code.items];
    return operand->base == REGISTER_SP || (operand->base == REGISTER_FP && node->frame_pointer.is_known);
}

// Without its index.
static bool frame_address_at(const struct slot_search *search, const struct instruction *at,
                             const struct operand *operand, uint64_t *address)
{
    size_t node = (size_t)(at - search->graph->code.items);
    if (!activation_frame_register(search->site->activation, node, operand->base, address))
        return false;
    *address += operand->number;
    return true;
}

// The call that this instruction only prepares an argument for, or NULL.
static const struct instruction *call_set_up_by(const struct instructions *code, const struct instruction *instruction)
{
    const struct instruction *at = instruction, *last = &code->items[code->count - 1];
    while (at < last && at < instruction + SETUP_MAX &&
           (at->operation == OPERATION_MOVE || at->operation == OPERATION_ADDRESS) &&
           at->operands[0].type == OPERAND_REGISTER)
        at++;
    return at->operation == OPERATION_CALL ? at : NULL;
}

static bool calls_destructor(const struct site *site, const struct instruction *call)
{
    SCOPED_ARENA(arena);
    const char *symbol = code_destination(site->machine.space, call).symbol;
    return text_starts(symbol, "_Z") && *function_own_name(arena, name_from_symbol(arena, symbol)) == '~';
}

static enum slot_state passing_effect(const struct slot_search *search, const struct instruction *at, uint64_t address)
{
    const struct site *site = search->site;
    const struct instruction *call = call_set_up_by(&search->graph->code, at);
    if (call ==
        activation_instruction(site->activation,
                               site->activation->node)) // it is still running, and may not have stored anything yet
        return SLOT_MAYBE_STORED;
    bool is_destroyed = call && address == search->start && site->place->language == LANGUAGE_CXX &&
                        call - at <= DESTRUCTOR_SETUP_MAX && calls_destructor(site, call);
    return is_destroyed ? SLOT_DESTROYED : SLOT_ADDRESS_TAKEN;
}

static enum slot_state store_effect(const struct slot_search *search, const struct instruction *at,
                                    const struct operand *operand)
{
    uint64_t address;
    if (operand->type != OPERAND_MEMORY || !operand->is_written || !is_frame_based(search, at, operand))
        return SLOT_UNTOUCHED;
    if (!frame_address_at(search, at, operand, &address))
        return SLOT_MAYBE_STORED;
    if (address - search->start < search->size || search->start - address < operand->size)
        return SLOT_STORED;
    // An optimiser may start an index anywhere.
    bool is_optimisers = operand->base == REGISTER_SP && (UNOPTIMISED_CODE_HAS_FRAME_POINTER || search->is_optimised);
    return operand->index != REGISTER_NONE && is_optimisers ? SLOT_MAYBE_STORED : SLOT_UNTOUCHED;
}

static enum slot_state address_effect(const struct slot_search *search, const struct instruction *at)
{
    const struct operand *to = &at->operands[0], *from = &at->operands[1];
    bool sets_up_frame = (to->type == OPERAND_REGISTER && to->base == REGISTER_SP) ||
                         graph_sets_frame_pointer(search->graph, (size_t)(at - search->graph->code.items));
    bool copies_register = at->operation == OPERATION_MOVE && from->type == OPERAND_REGISTER;
    if ((at->operation != OPERATION_ADDRESS && !copies_register) || sets_up_frame || !is_frame_based(search, at, from))
        return SLOT_UNTOUCHED;
    uint64_t address;
    if (frame_address_at(search, at, from, &address) && address - search->start < search->size)
        return passing_effect(search, at, address);
    // An optimiser may reach one variable from the address of another.
    return (from->base == REGISTER_SP || !UNOPTIMISED_CODE_HAS_FRAME_POINTER) && search->is_optimised
               ? SLOT_MAYBE_STORED
               : SLOT_UNTOUCHED;
}

static enum slot_state later_of(enum slot_state left, enum slot_state right)
{
    return left > right ? left : right;
}

static enum slot_state instruction_effect(const struct slot_search *search, const struct instruction *at)
{
    // It returns again, after any later store.
    if (at->operation == OPERATION_CALL &&
        text_contains(callee_at(search->site->activation, (size_t)(at - search->graph->code.items))->symbol, "setjmp"))
        return SLOT_MAYBE_STORED;
    return later_of(later_of(store_effect(search, at, &at->operands[0]), store_effect(search, at, &at->operands[1])),
                    address_effect(search, at));
}

static void path_add(struct slot_search *search, size_t instruction, enum slot_state slot)
{
    if (search->states_seen[instruction] >> slot & 1)
        return;
    search->states_seen[instruction] |= (uint8_t)(1 << slot);
    VECTOR_PUSH(search->arena, &search->pending, {instruction, slot});
}

static void path_continue(struct slot_search *search, struct path_state path)
{
    enum slot_state effect = instruction_effect(search, &search->graph->code.items[path.instruction]);
    bool is_used_anew = path.slot == SLOT_DESTROYED && effect != SLOT_UNTOUCHED;
    enum slot_state slot = is_used_anew ? effect : later_of(path.slot, effect);
    FOR_EACH (next, &search->graph->nodes[path.instruction].successors)
        path_add(search, *next, slot);
}

// A frame pointer that unoptimised code keeps lies just below the return address.
static bool is_optimised(const struct site *site)
{
    if (!UNOPTIMISED_CODE_HAS_FRAME_POINTER)
        return activation_is_optimised(site->activation, site->activation->node);
    return site->machine.registers.values[REGISTER_FP] + 2 * WORD_SIZE != site->machine.frame_address;
}

enum initialisation site_initialisation(const struct site *site, uint64_t address, uint64_t size)
{
    const struct activation *activation = site->activation;
    if (!activation || !activation->graph->nodes[activation->node].is_reached)
        return PERHAPS_INITIALISED;
    SCOPED_ARENA(arena);
    const struct graph *graph = activation->graph;
    struct slot_search search = {.site = site,
                                 .graph = graph,
                                 .arena = arena,
                                 .start = address,
                                 .size = size,
                                 .is_optimised = is_optimised(site),
                                 .states_seen = arena_alloc(arena, graph->root)};
    path_add(&search, graph_node_at(graph, graph->entry), SLOT_UNTOUCHED);
    while (search.pending.count)
        path_continue(&search, search.pending.items[--search.pending.count]);
    unsigned states = search.states_seen[activation->node];
    if (states == 1 << SLOT_DESTROYED)
        return DESTROYED;
    if (!(states & (1 << SLOT_UNTOUCHED | 1 << SLOT_MAYBE_STORED | 1 << SLOT_DESTROYED)))
        return states & 1 << SLOT_ADDRESS_TAKEN ? ADDRESS_TAKEN : INITIALISED;
    return states == 1 << SLOT_UNTOUCHED && graph->is_complete ? NOT_INITIALISED : PERHAPS_INITIALISED;
}

struct location site_pending_store(const struct site *site, uint64_t address, uint64_t size)
{
    const struct registers *registers = &site->machine.registers;
    const struct activation *activation = site->activation;
    uint64_t changed = 0;
    for (size_t ahead = 0; activation && ahead < PROLOGUE_MAX && activation->node + ahead < activation->graph->root;
         ahead++) {
        const struct instruction *at = activation_instruction(activation, activation->node + ahead);
        const struct operand *to = &at->operands[0], *from = &at->operands[1];
        uint64_t stored_at;
        if (at->operation == OPERATION_MOVE && operand_slot(activation, activation->node + ahead, to, &stored_at) &&
            stored_at == address) {
            bool is_intact = from->type == OPERAND_REGISTER && to->size >= size &&
                             register_is_known(registers, from->base) && !(changed >> from->base & 1);
            return is_intact ? location_of_number(registers->values[from->base]) : LOCATION_NONE;
        }
        if (!instruction_falls_through(at) || at->operation == OPERATION_BRANCH || at->operation == OPERATION_CALL)
            break;
        changed |= at->changed_registers;
    }
    return LOCATION_NONE;
}
