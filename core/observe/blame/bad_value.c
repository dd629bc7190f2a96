#include "core/observe/blame/bad_value.h"

#include "core/base/text.h"
#include "core/flow/name/call_paths.h"
#include "core/flow/name/fault_chain.h"
#include "core/observe/blame/call_arguments.h"
#include "core/observe/blame/dead_object.h"
#include "core/observe/blame/elements.h"
#include "core/observe/blame/outer_name.h"
#include "core/observe/blame/trail.h"
#include "core/observe/blame/word.h"
#include "core/runtime/glibc/calls.h"

enum { SMALL_NUMBER_MAX = 1 << 24, SMALL_RESULT_MAX = 1 << 16, MAPPING_BYTES_MAX = 1 << 24 };

// The code has extended 32 bits to a pointer, and they are the low half of an address that is in use.
// A small number or a large mapping would match by chance. What a call has returned is seldom a mere number.
static bool pointer_is_truncated(const struct target *target, const struct chain *chain)
{
    const struct link *end = chain_end(chain);
    uint64_t smallest = end->term->sort == TERM_RESULT ? SMALL_RESULT_MAX : SMALL_NUMBER_MAX;
    if (!chain->is_pointer || end->size != HALF_WORD || end->value < smallest || end->term->sort == TERM_CONSTANT)
        return false;
    FOR_EACH (mapping, &target->mappings)
        if (mapping->readable && mapping->start > UINT32_MAX && mapping->end - mapping->start <= MAPPING_BYTES_MAX &&
            (uint32_t)(end->value - mapping->start) < mapping->end - mapping->start)
            return true;
    return false;
}

static enum flaw flaw_of(const struct examination *examination, const struct chain *chain, const struct name *name)
{
    enum type_sort sort = name->text ? type_sort(name->path->type) : TYPE_NONE;
    bool is_number = sort != TYPE_POINTER && sort != TYPE_REFERENCE && sort != TYPE_NONE && sort != TYPE_STRUCT;
    if (is_number && examination->report->seen.value.conversion)
        return FLAW_NUMBER;
    if (!chain->is_cut && chain_end(chain)->term->sort == TERM_UNSET)
        return FLAW_NEVER_SET;
    if (!chain->is_pointer)
        return FLAW_ZERO;
    if (pointer_is_truncated(examination->target, chain))
        return FLAW_TRUNCATED;
    if (!name->text)
        return FLAW_UNKNOWN;
    if (is_number)
        return FLAW_NUMBER;
    if (sort == TYPE_REFERENCE && name->value < PAGE_BYTES && (!name->value || !chain_end(chain)->value))
        return FLAW_NULL_REFERENCE;
    return name->value ? FLAW_WILD : FLAW_ZERO;
}

// May replace the chain with that of the pointer that a constant stands for.
static struct name value_name(const struct frame_statement *culprit, struct chain *chain)
{
    const struct statement *statement = &culprit->statement;
    const struct link *first = chain->links.items;
    bool is_proven_null = chain->is_pointer && first->term->sort == TERM_CONSTANT && first->value < PAGE_BYTES &&
                          first->activation == culprit->site.activation && !first->activation->is_in_call;
    struct candidates candidates =
        is_proven_null ? proven_null_candidates(statement, first) : chain_candidates(statement, chain);
    struct name name = name_choose(statement, &candidates);
    if (name.text && is_proven_null)
        *chain = chain_follow(first->activation, name.term, 0, WORD_SIZE, true);
    bool is_container =
        name.text && (name.path->step == STEP_FIRST || name.path->step == STEP_END || name.path->step == STEP_VTABLE);
    return is_container || !chain->links.count ? (struct name){0} : name;
}

// Whether the address is a pointer with no index, and no more than a small offset.
static bool is_pointed_to(struct activation *activation, struct term *address, uint64_t *offset)
{
    struct term *term = term_whole_source(activation, address);
    for (*offset = 0; term->sort == TERM_SUM && term->parts[0]; term = term_whole_source(activation, term->parts[0])) {
        if (term->parts[1] || term->scales[0] != 1 || term->number + SMALL_NUMBER_MAX > 2 * (uint64_t)SMALL_NUMBER_MAX)
            return false;
        *offset += term->number;
    }
    return term->sort != TERM_CONSTANT;
}

static void source_record(struct examination *examination, const struct chain *chain)
{
    const struct link *end = chain_end(chain);
    examination->value_chain = arena_copy(examination->arena, chain, sizeof *chain);
    struct valuation valuation = {.activation = end->activation, .valid_at = end->valid_at, .trusts_memory = true};
    uint64_t address;
    if (chain->is_pointer && end->term->sort == TERM_LOAD &&
        term_value(&valuation, end->term->parts[0], WORD_SIZE, &address))
        examination->fault_source = address;
    examination->is_source_pointed_to =
        end->term->sort == TERM_LOAD &&
        is_pointed_to(end->activation, end->term->parts[0], &examination->source_offset);
    if (end->term->sort != TERM_RESULT || chain->is_cut)
        return;
    struct seen_value *value = &examination->report->seen.value;
    struct callee producer = callee_of(end->activation, end->term->node);
    value->producer = producer.name;
    value->has_producer_given_zero = !end->value && end->size == WORD_SIZE;
    value->does_producer_give_pointer =
        producer.function && type_sort(place_result_type(producer.function)) == TYPE_POINTER;
}

// Fortran passes each argument by its address, and one that is left out as NULL.
static struct name absent_argument_name(const struct frame_statement *culprit, const struct chain *chain)
{
    if (!chain->is_pointer || culprit->site.place->language != LANGUAGE_OTHER)
        return (struct name){0};
    FOR_EACH (link, &chain->links) {
        if (link->activation != culprit->site.activation || link->value || link->size != WORD_SIZE)
            continue;
        struct scope *scope = culprit->statement.scope;
        const struct bindings *bindings = scope_bindings(scope, scope->node);
        FOR_EACH (binding, bindings)
            if (binding->variable->is_argument && binding->address && binding->address->sort != TERM_CONSTANT &&
                terms_agree(link->activation, binding->address, link->term, WORD_SIZE))
                return (struct name){.text = binding->variable->name};
    }
    return (struct name){0};
}

static void chain_explain(const struct frame_statement *culprit, struct chain *chain)
{
    struct examination *examination = culprit->site.examination;
    struct seen_value *value = &examination->report->seen.value;
    struct seen_fault *fault = &examination->report->seen.fault;
    struct name name = missing_element_find(culprit, chain);
    if (name.text || dead_object_find(culprit, chain, &name)) {
        name_report(culprit, &name);
        return;
    }
    if (chain->is_over) // the pointer is sound
        return;
    name = value_name(culprit, chain);
    if (!chain->links.count)
        return;
    name_report(culprit, &name);
    value->flaw = flaw_of(examination, chain, &name);
    struct name absent = name.text ? (struct name){0} : absent_argument_name(culprit, chain);
    if (absent.text) {
        name_report(culprit, &absent);
        value->flaw = FLAW_ABSENT;
    }
    value->value = name.text ? name.value : chain_link_in(chain, culprit->site.activation)->value;
    if (name.text && chain->is_pointer && fault->access != ACCESS_JUMP && value->flaw != FLAW_NUMBER) {
        fault->has_pointer = true;
        fault->pointer = name.value;
    }
    outer_name_find(culprit, chain, &name);
    trail_build(culprit, chain, &name);
    word_from_chain(culprit, chain, &name);
}

// The chain from the fault, or else from an argument of the culprit's call.
static struct chain culprit_chain(const struct frame_statement *culprit, const char *callee, struct chain from_fault)
{
    struct activation *activation = culprit->site.activation;
    bool has_arrived = chain_link_in(&from_fault, activation);
    if (!activation->depth || activation->examination->report->seen.fault.access == ACCESS_JUMP)
        return has_arrived ? from_fault : (struct chain){0};
    if (!has_arrived)
        return bad_argument_chain(culprit, callee);
    passed_argument_record(culprit, callee, &from_fault);
    return from_fault;
}

static bool fault_is_about_value(const struct report *report)
{
    const struct observations *seen = &report->seen;
    const struct seen_fault *fault = &seen->fault;
    bool is_refused = !fault->is_misaligned && (seen->signal.number == SIGSEGV || seen->signal.code == SI_KERNEL);
    bool is_bad_address = fault->has_address && !seen->stack_end.where && (fault->access == ACCESS_JUMP || is_refused);
    return report->culprit_index >= 0 && (is_bad_address || seen->instruction.division == DIVISION_BY_ZERO);
}

void examine_bad_value(struct examination *examination)
{
    struct report *report = examination->report;
    const struct seen_fault *fault = &report->seen.fault;
    struct seen_value *value = &report->seen.value;
    if (!fault_is_about_value(report))
        return;
    const char *callee = frames_callee(report_frames(report), (size_t)report->culprit_index);
    bool is_near_null = fault->has_address && fault->address < PAGE_BYTES && fault->access != ACCESS_JUMP;
    bool is_null = !fault->address || (fault->has_pointer && !fault->pointer);
    value->where = report->witness;
    value->is_null_argument = is_near_null && is_null && libc_call_demands(callee);
    const struct frame_statement *culprit = frame_statement_open(examination, report->culprit_index);
    if (!culprit)
        return;
    length_record(culprit, callee);
    struct chain from_fault = fault_chain(examination), chain = culprit_chain(culprit, callee, from_fault);
    if (chain.links.count || from_fault.links.count)
        source_record(examination, chain.links.count ? &chain : &from_fault);
    if (chain.links.count)
        chain_explain(culprit, &chain);
    else if (is_near_null && culprit->site.activation->is_in_call && !libc_call_demands(callee))
        value->null_argument_nearby = null_argument_name(culprit);
}
