#include "core/observe/blame/word.h"

#include "core/base/text.h"
#include "core/flow/name/naming.h"
#include "core/flow/slice/lift.h"
#include "core/observe/fault/fault.h"
#include "core/observe/heap/heap.h"
#include "core/runtime/glibc/chunks.h"
#include "core/trace/watchpoints.h"
#include "core/value/printer.h"

enum { STRETCH_MAX = 200, PROLOGUE_MAX = 64, ABORT_FRAMES_MAX = 16 };

// Whether nothing from the node up to the activation's own instruction can have stored to memory outside the frame.
static bool stretch_is_quiet(const struct activation *activation, size_t first)
{
    size_t node = activation->node;
    for (int i = 0; i < STRETCH_MAX && node != first; i++) {
        const struct node_list *ways = &activation->graph->nodes[node].predecessors;
        if (ways->count != 1)
            return false;
        if ((node = ways->items[0]) == first)
            break;
        const struct instruction *at = activation_instruction(activation, node);
        uint64_t slot;
        bool stores = at->operands[0].type == OPERAND_MEMORY && at->operands[0].is_written &&
                      !operand_slot(activation, node, at->operands, &slot);
        if (stores || at->operation == OPERATION_CALL)
            return false;
    }
    return node == first;
}

static bool load_is_fresh(const struct chain *chain)
{
    const struct link *end = chain_end(chain);
    FOR_EACH (link, &chain->links)
        if (link->activation != end->activation && !stretch_is_quiet(link->activation, link->activation->graph->root))
            return false;
    return stretch_is_quiet(end->activation, end->term->node);
}

// Unoptimised code asks a smart pointer or an iterator for its pointer with a call.
static bool held_pointer_address(const struct frame_statement *culprit, const struct name *name, uint64_t *address)
{
    if (!name->text)
        return false;
    // The result of `*holder` goes by the holder's own path.
    const struct path *path = name->path->step == STEP_HELD_POINTER ? name->path->owner : name->path;
    struct value holder;
    if (!path_present_value(&culprit->statement, path, &holder))
        return false;
    // libstdc++ has a shared_ptr's operators in an empty base class, which lies where the pointer does.
    if (text_equal(type_qualified_name(holder.type), "std::__shared_ptr_access")) {
        *address = holder.location.address;
        return holder.location.type == LOCATION_MEMORY;
    }
    struct value pointer = value_unwrap_pointer(culprit->site.machine.target, &holder);
    bool is_held = name->path->step == STEP_HELD_POINTER || !value_is_pointer(&holder);
    *address = pointer.location.address;
    return is_held && value_is_pointer(&pointer) && pointer.location.type == LOCATION_MEMORY;
}

// Optimised code often loads a pointer over the register that held its address. Another run can stop at that load.
static bool load_locate(const struct link *end, struct watched_word *word)
{
    struct activation *activation = end->activation;
    struct valuation valuation = {.activation = activation, .valid_at = end->valid_at, .trusts_memory = true};
    if (term_value(&valuation, end->term->parts[0], WORD_SIZE, &word->address))
        return true;
    word->address = activation->examination->located_word;
    word->load_start = activation_instruction(activation, end->term->node)->address;
    // Behind a join, the value need not be that of the load's latest run.
    return end->valid_at == activation->node &&
           activation_frame_register(activation, end->term->node, REGISTER_SP, &word->load_stack_pointer);
}

static bool path_lies_at(const struct statement *statement, const struct path *path, uint64_t address)
{
    struct value value;
    return path_present_value(statement, path, &value) && value.location.type == LOCATION_MEMORY &&
           value.location.address == address;
}

void word_from_load(struct examination *examination, const struct chain *chain, const char *name)
{
    const struct link *end = chain_end(chain);
    const struct instruction *load = instruction_last_part(activation_instruction(end->activation, end->term->node));
    struct watched_word word = {
        .size = (int)(end->term->size < end->size ? end->term->size : end->size), .value = end->value, .name = name};
    word.load_end = load_is_fresh(chain) ? 0 : load->address + load->size;
    if (load_locate(end, &word))
        examination->word = word;
}

const char *load_name(const struct frame_statement *opened, const struct chain *chain)
{
    const struct link *end = chain_end(chain);
    const struct place *place = end->activation == opened->site.activation
                                    ? place_in_call(end->activation, end->term->node, opened->site.place)
                                    : NULL;
    if (!place)
        return NULL;
    struct scope scope = scope_open(end->activation, place, end->term->node);
    struct statement statement = {&scope, frame_tokens(opened->site.examination, opened->site.frame, place->line),
                                  place->line, place->column, &opened->site};
    struct paths paths = {0};
    struct candidates candidates = {0};
    load_paths_add(&scope, end->term, &paths);
    FOR_EACH (path, &paths)
        VECTOR_PUSH(opened->site.examination->arena, &candidates, {.path = *path});
    return name_choose(&statement, &candidates).text;
}

void word_from_chain(const struct frame_statement *culprit, const struct chain *chain, const struct name *name)
{
    struct examination *examination = culprit->site.examination;
    const struct trail *trail = &examination->report->trail;
    const struct link *end = chain_end(chain);
    if (end->term->sort == TERM_RESULT) {
        struct watched_word word = {.size = (int)end->size, .value = end->value, .name = name->text};
        if (load_is_fresh(chain) && held_pointer_address(culprit, name, &word.address))
            examination->word = word;
        return;
    }
    if (end->term->sort != TERM_LOAD)
        return;
    struct watched_word *word = &examination->word;
    const struct trail_step *last = trail->count ? &trail->items[trail->count - 1] : NULL;
    bool is_local = name->text && path_is_local(name->path);
    if (last && last->how == HOW_LOADED)
        word_from_load(examination, chain, last->expression);
    else
        word_from_load(examination, chain, trail->count == 1 && is_local ? name->text : NULL);
    // That is the variable which it was loaded into.
    if (is_local && text_equal(word->name, name->text) &&
        (word->load_start || !path_lies_at(&culprit->statement, name->path, word->address)))
        word->name = NULL;
}

// It lies in the thread's own block, or in a variable of the loader's, of which the program may have a copy.
static bool loads_stack_guard(struct activation *activation, struct term *term)
{
    struct examination *examination = activation->examination;
    struct target *target = examination->target;
    term = term_whole_source(activation, term);
    if (term->sort != TERM_LOAD || term->parts[0]->sort != TERM_CONSTANT)
        return false;
    if (STACK_GUARD_OFFSET)
        return term->parts[0]->number == target->threads.items[0].thread_pointer + STACK_GUARD_OFFSET;
    const struct image *image = activation->graph->image;
    uint64_t copy = image_export(image, "__stack_chk_guard");
    return term->parts[0]->number == (copy ? copy : space_export(examination->space, "ld-", "__stack_chk_guard"));
}

// The prologue stores it.
static uint64_t canary_address(struct examination *examination)
{
    const struct frames *frames = report_frames(examination->report);
    const struct frame *failure = frames_find(frames, ABORT_FRAMES_MAX, "__stack_chk_fail");
    struct activation *activation = failure ? activation_at(examination, failure->depth + 1) : NULL;
    if (!activation)
        return 0;
    size_t first = graph_node_at(activation->graph, activation->graph->entry);
    for (size_t node = first; node < activation->graph->root && node < first + PROLOGUE_MAX; node++) {
        const struct operand *to = activation_instruction(activation, node)->operands, *from = to + 1;
        uint64_t slot;
        if (from->type == OPERAND_REGISTER && operand_slot(activation, node, to, &slot) &&
            loads_stack_guard(activation, operand_lift(activation, node, from)))
            return slot;
    }
    return 0;
}

// A return to an address that cannot exist faults at the return. Any other has taken its address off the stack.
static uint64_t return_slot(struct examination *examination)
{
    const struct seen_fault *fault = &examination->report->seen.fault;
    const struct registers *registers = &examination->stack.frames.items[0].registers;
    uint64_t top = registers->values[REGISTER_SP];
    if (!CALL_PUSH_SIZE)
        return fault->is_return ? fault_link_slot(examination->target, registers) : 0;
    if (fault->is_return)
        return top;
    uint8_t before[CALL_SIZE_MAX];
    uint64_t pushed = target_word(examination->target, top);
    bool was_called = target_read(examination->target, pushed - sizeof before, before, sizeof before) &&
                      space_image_at(examination->space, pushed) && architecture.code_ends_with_call(before);
    bool was_popped = fault->access == ACCESS_JUMP && registers->values[REGISTER_PC] == fault->address &&
                      target_word(examination->target, top - WORD_SIZE) == fault->address;
    // A NULL is common on a stack, so that must not be explained by a call as well.
    return was_popped && (fault->address || !was_called) ? top - WORD_SIZE : 0;
}

static struct watched_word whole_word(struct examination *examination, uint64_t address, const char *name)
{
    return (struct watched_word){address, target_word(examination->target, address), address ? WORD_SIZE : 0,
                                 .name = name};
}

static struct watched_word header_word(struct examination *examination)
{
    const struct seen_block *block = &examination->report->seen.block;
    if (block->is_freed || block->offset)
        return (struct watched_word){0};
    uint64_t header = chunk_suspect_header(examination->target, block->address, block->size);
    struct watched_word word =
        whole_word(examination, header, header < block->address ? "The block's header" : "The next block's header");
    word.is_allocators = true;
    return word;
}

// Stores to the same place from before a local's function was entered were to other variables.
static void owning_call_find(struct examination *examination, struct watched_word *word)
{
    FOR_EACH (frame, &examination->stack.frames) {
        uint64_t bottom = frame->registers.values[REGISTER_SP] - (frame->position ? 0 : RED_ZONE);
        if (!frame->frame_address || word->address < bottom || word->address >= frame->frame_address)
            continue;
        const struct activation *owner = activation_at(examination, (size_t)(frame - examination->stack.frames.items));
        word->function_entry = owner ? owner->graph->entry : 0;
        word->entry_stack_pointer = frame->frame_address - CALL_PUSH_SIZE;
        return;
    }
}

static struct watched_word word_choose(struct examination *examination)
{
    const struct report *report = examination->report;
    struct watched_word word = examination->word;
    if (report->seen.guard.where || report->seen.dead_frame.where)
        return (struct watched_word){0};
    if (report->seen.block.where && report->seen.block.relation == BLOCK_HOLDS_FREED_POINTER)
        return header_word(examination);
    if (report_has_fact(report, FACT_STACK_SMASHED)) {
        word = whole_word(examination, canary_address(examination), "The stack canary");
        word.is_random = true;
        return word;
    }
    if (!word.size)
        return whole_word(examination, return_slot(examination), "The return address");
    if (word.load_start && !word.address)
        return word;
    return word_placed(examination, word);
}

struct watched_word word_placed(struct examination *examination, struct watched_word word)
{
    const struct mapping *mapping = target_mapping(examination->target, word.address);
    if (!mapping || !mapping->writable)
        return (struct watched_word){0};
    word.address = address_untagged(word.address);
    word.is_shared = mapping->shared;
    if (examination->is_for_why) // a suggestion does not need that function decoded
        owning_call_find(examination, &word);
    return word;
}

void examine_word(struct examination *examination)
{
    struct report *report = examination->report;
    struct watched_word word = word_choose(examination);
    if (examination->target->is_private)
        return;
    if (!examination->is_for_why) {
        bool can_take_shim = space_libc(examination->space);
        report->seen.word =
            (struct seen_word){report->witness, watchpoint_fits(word.address, word.size), can_take_shim};
    } else if (word.size) {
        word.crash_address = examination->stack.frames.items[0].registers.values[REGISTER_PC];
        if (!word.is_allocators && word.address)
            heap_word_block_find(examination, &word);
        report->word = arena_copy(report->arena, &word, sizeof word);
    }
}
