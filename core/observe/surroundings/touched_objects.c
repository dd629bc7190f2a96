#include "core/observe/surroundings/touched_objects.h"

#include "core/base/text.h"
#include "core/flow/name/naming.h"
#include "core/flow/slice/lift.h"
#include "core/observe/blame/frame_statement.h"
#include "core/value/layout.h"

enum { OBJECTS_MAX = 8, CALLERS_MAX = 2, SCANNED_BYTES_MAX = 1024 };

struct search {
    struct examination *examination;
    uint64_t bad_word;    // its address, or 0
    uint64_t bad_address; // that the fault is at, unless that was reached through NULL; else 0
    uint64_t bad_pointer; // that has led there, if it is known; else 0
    uint64_t bad_member;  // the outermost object of the standard library whose method has faulted; else 0
    bool is_overrun;
    struct touched_objects found;
};

// Unoptimised code gets a container's pointer from a call, so only its value shows where it has come from.
static struct amount offset_of_bad_pointer(const struct search *search, const struct touched_object *object)
{
    struct target *target = search->examination->target;
    for (uint64_t offset = 0;
         search->bad_address && offset + WORD_SIZE <= type_size(object->type) && offset < SCANNED_BYTES_MAX;
         offset += WORD_SIZE) {
        uint64_t word = target_word(target, object->address + offset);
        bool fits = search->bad_pointer ? word == search->bad_pointer : search->bad_address - word < PAGE_BYTES;
        if (word && fits && !target_mapping(target, word))
            return KNOWN(offset);
    }
    return (struct amount){0};
}

static bool is_worth_a_look(const struct search *search, const struct type *type)
{
    return type_sort(type) == TYPE_STRUCT && type_library(type) == LIBRARY_NONE && search->found.count < OBJECTS_MAX;
}

static void object_consider(struct search *search, struct touched_object object)
{
    const struct seen_fault *fault = &search->examination->report->seen.fault;
    object.type = type_complete(object.type);
    uint64_t size = type_size(object.type);
    if (!is_worth_a_look(search, object.type) || !target_mapping(search->examination->target, object.address))
        return;
    FOR_EACH (known, &search->found)
        if (known->address == object.address && known->type == object.type)
            return;
    if (search->bad_word - object.address < size)
        object.bad_offset = KNOWN(search->bad_word - object.address);
    else if (fault->has_address && fault->address - object.address < size)
        object.bad_offset = KNOWN(fault->address - object.address);
    else if (search->bad_member - object.address < size)
        object.bad_offset = KNOWN(search->bad_member - object.address);
    else
        object.bad_offset = offset_of_bad_pointer(search, &object);
    if (object.bad_offset.is_known || search->is_overrun)
        VECTOR_PUSH(search->examination->arena, &search->found, object);
}

static void variables_consider(struct search *search, struct scope *scope, bool is_in_library)
{
    const struct bindings *bindings = scope_bindings(scope, scope->node);
    FOR_EACH (binding, bindings) {
        const struct type *type = variable_declared_type(binding->variable);
        bool is_pointer = type_sort(type) == TYPE_POINTER || type_sort(type) == TYPE_REFERENCE;
        struct touched_object object = {is_pointer ? type_target(type) : type, .activation = scope->activation,
                                        .pointer = is_pointer ? binding->value : binding->address};
        if (type_sort(object.type) == TYPE_STRUCT && object.pointer && !binding->piece_offset &&
            term_present_value(scope->activation, object.pointer, WORD_SIZE, &object.address)) {
            if (is_in_library && text_equal(binding->variable->name, "this"))
                search->bad_member = object.address;
            object_consider(search, object);
        }
    }
}

// Optimised code has often dropped the pointer by now. The load that has brought the bad value still has the offset.
static void lost_owners_consider(struct search *search, struct scope *scope, const struct term *load)
{
    struct linear address = scope_linear(scope, load->parts[0]);
    const struct bindings *bindings = scope_bindings(scope, load->node);
    FOR_EACH (binding, bindings) {
        const struct type *pointer = variable_declared_type(binding->variable);
        if ((type_sort(pointer) != TYPE_POINTER && type_sort(pointer) != TYPE_REFERENCE) || !binding->value)
            continue;
        const struct type *type = type_complete(type_target(pointer));
        struct linear start = scope_linear(scope, binding->value), offset = linear_minus(address, &start);
        uint64_t known;
        if (is_worth_a_look(search, type) && !offset.count && !offset.is_too_long &&
            (uint64_t)offset.constant < type_size(type) && !linear_value(scope, &start, &known))
            VECTOR_PUSH(search->examination->arena, &search->found,
                        {type, 0, scope->activation, binding->value, KNOWN(offset.constant)});
    }
}

// Those that no variable points at, as in app->config->name, and globals.
static void owners_consider(struct search *search, struct scope *scope)
{
    const struct chain *chain = search->examination->value_chain;
    const struct link *end = chain ? chain_end(chain) : NULL;
    struct paths paths = {0};
    if (!end || end->activation != scope->activation || end->term->sort != TERM_LOAD)
        return;
    lost_owners_consider(search, scope, end->term);
    load_paths_add(scope, end->term, &paths);
    FOR_EACH (path, &paths) {
        for (const struct path *owner = (*path)->owner; owner && owner->address && owner->address->count < 2;
             owner = owner->owner) {
            struct touched_object object = {owner->type, .activation = scope->activation};
            if (!linear_value(scope, owner->address, &object.address))
                break;
            object.pointer = owner->address->count ? owner->address->addends[0].term
                                                   : term_constant(scope->activation, scope->node, object.address);
            if (!owner->address->count || !owner->address->constant)
                object_consider(search, object);
        }
    }
}

static uint64_t bad_word_of(const struct examination *examination)
{
    const struct chain *chain = examination->value_chain;
    const struct link *end = chain ? chain_end(chain) : NULL;
    if (end)
        return end->term->sort == TERM_LOAD && !chain->is_pointer ? examination->word.address
                                                                  : examination->fault_source;
    return examination->word.address;
}

struct touched_objects touched_objects_find(struct examination *examination)
{
    const struct report *report = examination->report;
    const struct seen_fault *fault = &report->seen.fault;
    struct search search = {examination, .bad_word = bad_word_of(examination)};
    search.is_overrun =
        report_has_fact(report, FACT_STACK_SMASHED) || report->kind == KIND_HEAP_CORRUPTION || fault->is_return;
    if (search.is_overrun)
        search.bad_word = 0;
    bool is_through_null = (fault->has_pointer && !fault->pointer) ||
                           (examination->value_chain && !chain_end(examination->value_chain)->value);
    search.bad_address = fault->has_address && !is_through_null ? fault->address : 0;
    search.bad_pointer = fault->has_pointer ? fault->pointer : 0;
    bool is_from_load = examination->value_chain && chain_end(examination->value_chain)->term->sort == TERM_LOAD;
    bool is_fault = report->seen.signal.sender == SENDER_KERNEL;
    if (report->culprit_index < 0 || report->seen.stack_end.where ||
        (!search.bad_word && !search.bad_address && !search.is_overrun && !is_from_load &&
         !(is_fault && report->culprit_index > 0)))
        return search.found;
    const struct frames *frames = report_frames(report);
    for (int index = 0, last = report->culprit_index + CALLERS_MAX; index <= last && (size_t)index < frames->count;
         index++) {
        const struct frame *frame = &frames->items[index];
        bool is_in_reach =
            frame->depth <= report->culprit->depth ||
            (examination->value_chain && frame->depth <= chain_end(examination->value_chain)->activation->depth) ||
            !search.bad_word;
        struct frame_statement *opened = is_in_reach && (frame->user || index < report->culprit_index)
                                             ? frame_statement_open(examination, index)
                                             : NULL;
        if (opened) {
            variables_consider(&search, &opened->scope, is_fault && !frame->user);
            owners_consider(&search, &opened->scope);
        }
    }
    return search.found;
}
