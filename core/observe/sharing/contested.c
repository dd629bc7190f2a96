#include "core/observe/sharing/contested.h"

#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/flow/slice/lift.h"
#include "core/observe/blame/frame_statement.h"
#include "core/observe/sharing/receivers.h"
#include "core/trace/watchpoints.h"
#include "core/value/layout.h"
#include "core/value/value.h"

enum { WORDS_MAX = 12, OBJECT_BYTES_MAX = 56, CHECK_DISTANCE_MAX = 200 };

static void word_add(struct examination *examination, uint64_t address, unsigned size, const char *name)
{
    struct report *report = examination->report;
    const struct mapping *mapping = target_mapping(examination->target, address);
    if (!mapping || !mapping->writable || !watchpoint_fits(address, (int)size) || report->contested.count == WORDS_MAX)
        return;
    FOR_EACH (known, &report->contested)
        if (known->address == address)
            return;
    VECTOR_PUSH(report->arena, &report->contested, {address, (int)size, .name = name});
}

static const char *member_at(const struct type *class, uint64_t offset)
{
    const struct members *members = type_members(class);
    FOR_EACH (member, members)
        if (offset - member->offset < type_size(type_complete(member->type)))
            return member->is_base ? member_at(type_complete(member->type), offset - member->offset) : member->name;
    return NULL;
}

// What the culprit's variables call the object there, or NULL.
static const char *object_name(const struct site *culprit, uint64_t address)
{
    struct arena *arena = culprit->examination->arena;
    const struct variables *variables = place_variables(culprit->place);
    FOR_EACH (variable, variables) {
        struct value value = value_of_variable(&culprit->machine, variable);
        bool is_pointer = type_sort(value.type) == TYPE_POINTER,
             leads = is_pointer || type_sort(value.type) == TYPE_REFERENCE;
        const struct type *type = type_complete(leads ? type_target(value.type) : value.type);
        uint64_t start = value.location.type == LOCATION_MEMORY ? value.location.address : 0;
        if (type_sort(type) != TYPE_STRUCT || (leads && !value_number(culprit->examination->target, &value, &start)) ||
            address - start >= type_size(type) || (variable->is_artificial && !text_equal(variable->name, "this")))
            continue;
        const char *member = type_library(type) == LIBRARY_NONE ? member_at(type, address - start) : NULL;
        if (text_equal(variable->name, "this"))
            return member;
        return member ? arena_printf(arena, "%s%s%s", variable->name, is_pointer ? "->" : ".", member)
                      : arena_printf(arena, "%s%s", is_pointer ? "*" : "", variable->name);
    }
    return NULL;
}

// Of the word that starts there. Neighbours may each have a lock of their own.
static unsigned scalar_size_at(const struct type *type, uint64_t offset)
{
    type = type_complete(type);
    if (type_sort(type) != TYPE_STRUCT)
        return !offset && type_sort(type) != TYPE_ARRAY && type_size(type) <= WORD_SIZE ? (unsigned)type_size(type) : 0;
    const struct members *members = type_members(type);
    unsigned size = 0;
    FOR_EACH (member, members)
        if (!size && !member->is_vtable_pointer && offset - member->offset < type_size(type_complete(member->type)))
            size = scalar_size_at(member->type, offset - member->offset);
    return size;
}

// Of the library's objects, the outermost is the one that the program knows.
static void objects_add(struct examination *examination, const struct site *culprit, struct receivers receivers,
                        bool of_library)
{
    for (const struct receiver *object = receivers.items + receivers.count; object-- > receivers.items;) {
        if (text_starts(type_qualified_name(object->class), "std::") != of_library)
            continue;
        for (uint64_t offset = 0; offset < type_size(object->class) && offset < OBJECT_BYTES_MAX; offset++) {
            unsigned size = scalar_size_at(object->class, offset);
            if (!size)
                continue;
            const char *name = culprit ? object_name(culprit, object->address + offset) : NULL;
            word_add(examination, object->address + offset, size,
                     name ? name : arena_printf(examination->arena, "a %s", type_qualified_name(object->class)));
        }
        if (of_library)
            return;
    }
}

static void instruction_globals_add(struct examination *examination, const struct instruction *instruction)
{
    for (const struct operand *operand = instruction->operands; operand < instruction->operands + 2; operand++) {
        bool is_absolute = operand->type == OPERAND_MEMORY && operand->base == REGISTER_NONE &&
                           operand->index == REGISTER_NONE && !operand->is_thread_local;
        struct symbol global =
            is_absolute ? space_variable_at(examination->space, operand->number) : (struct symbol){0};
        if (global.name && instruction->operation != OPERATION_ADDRESS)
            word_add(examination, operand->number, operand->size < WORD_SIZE ? operand->size : WORD_SIZE, NULL);
        // Unoptimised code hands a container to its method. A vector's end and a string's length come second.
        else if (global.name && global.start == operand->number && global.size > WORD_SIZE &&
                 global.size <= OBJECT_BYTES_MAX)
            word_add(examination, operand->number + WORD_SIZE, WORD_SIZE, NULL);
    }
}

// Those on the way to the failure come first.
static void globals_add(struct examination *examination, const struct activation *activation)
{
    const struct graph *graph = activation->graph;
    for (size_t node = activation->node; node != graph->root; node = graph->nodes[node].dominator)
        instruction_globals_add(examination, &graph->code.items[node]);
    FOR_EACH (instruction, &graph->code)
        instruction_globals_add(examination, instruction);
}

void examine_contested_words(struct examination *examination)
{
    const struct report *report = examination->report;
    const struct watched_word *word = report->word;
    if (!examination->is_for_why || examination->target->is_private)
        return;
    struct site culprit;
    bool is_open = site_open(examination, report->culprit_index, &culprit);
    if (word && !word->is_allocators && !word->is_random)
        word_add(examination, word->address, (unsigned)word->size, word->name);
    struct receivers receivers = crash_receivers(examination);
    objects_add(examination, is_open ? &culprit : NULL, receivers, true);
    FOR_EACH (tied, &report->contested)
        tied->is_tied = true;
    if (is_open && activation_is_traceable(culprit.activation))
        globals_add(examination, culprit.activation);
    objects_add(examination, is_open ? &culprit : NULL, receivers, false);
}

void examine_earlier_check(struct examination *examination)
{
    struct report *report = examination->report;
    const struct link *end = examination->value_chain ? chain_end(examination->value_chain) : NULL;
    struct site site;
    if (!report->word || !end || end->term->sort != TERM_LOAD ||
        !site_open(examination, report->culprit_index, &site) || site.activation != end->activation)
        return;
    struct activation *activation = end->activation;
    const struct graph *graph = activation->graph;
    size_t node = end->term->node;
    struct scope scope = scope_open(activation, site.place, node);
    struct linear address = scope_linear(&scope, end->term->parts[0]);
    for (int i = 0; i < CHECK_DISTANCE_MAX && (node = graph->nodes[node].dominator) != graph->root; i++) {
        const struct instruction *at = &graph->code.items[node];
        bool branches_on_register = at->operation == OPERATION_BRANCH && at->operands[1].type == OPERAND_REGISTER;
        bool compares_with_zero =
            at->operation == OPERATION_COMPARE && at->operands[1].type == OPERAND_CONSTANT && !at->operands[1].number;
        if (!compares_with_zero && at->operation != OPERATION_TEST && !branches_on_register)
            continue;
        struct term *tested =
            term_source(activation, operand_lift(activation, node, &at->operands[branches_on_register])).term;
        if (tested->sort != TERM_LOAD)
            continue;
        struct linear apart = linear_minus(scope_linear(&scope, tested->parts[0]), &address);
        const struct place *place = linear_is_zero(&apart) ? place_in_call(activation, tested->node, site.place) : NULL;
        if (!place || !place->line)
            continue;
        struct frame frame = {.function = site.frame->function,
                              .file = site.frame->file,
                              .line = place->line,
                              .module = site.frame->module,
                              .address = graph->code.items[tested->node].address};
        struct origin *origin =
            VECTOR_PUSH(report->arena, &report->origins, {ROLE_CHECKED, .name = report->word->name});
        VECTOR_PUSH(report->arena, &origin->frames, frame);
        return;
    }
}
