#include "core/flow/name/chain.h"

#include "core/flow/name/naming.h"
#include "core/flow/slice/escapes.h"
#include "core/flow/slice/joins.h"

enum { LINKS_MAX = 400, PART_DEPTH_MAX = 8, JOINED_WAYS_MAX = 4 };
#define OFFSET_MAX (1ULL << 36)

static struct valuation valuation_at(const struct link *link, bool trusts_memory)
{
    return (struct valuation){
        .activation = link->activation, .valid_at = link->valid_at, .trusts_memory = trusts_memory};
}

static const struct mapping *mapping_at(const struct link *link, uint64_t address)
{
    return target_mapping(link->activation->examination->target, address);
}

enum nature { NATURE_UNKNOWN, NATURE_POINTER, NATURE_NUMBER };

static enum nature declared_nature(struct activation *activation, struct term *term, size_t node)
{
    const struct places *places = activation_places(activation, node);
    FOR_EACH (place, places) {
        struct scope scope = scope_open(activation, place, node);
        struct paths paths = place->scopes ? paths_of_value(&scope, term, WORD_SIZE) : (struct paths){0};
        FOR_EACH (path, &paths) {
            enum type_sort sort = type_sort((*path)->type);
            if (sort != TYPE_NONE && path_root(*path)->standing > STANDING_DOUBTFUL)
                return sort == TYPE_POINTER || sort == TYPE_REFERENCE ? NATURE_POINTER : NATURE_NUMBER;
        }
    }
    return NATURE_UNKNOWN;
}

static enum nature joined_nature(struct activation *activation, struct term *join, size_t node)
{
    const struct node_list *ways = &activation->graph->nodes[join->node].predecessors;
    enum nature nature = NATURE_UNKNOWN;
    for (size_t i = 0; i < ways->count && i < JOINED_WAYS_MAX && nature == NATURE_UNKNOWN; i++)
        nature = declared_nature(activation, term_after(activation, ways->items[i], join->cell), node);
    return nature;
}

static enum nature nature_of(struct activation *activation, struct term *term, size_t node, int depth)
{
    enum nature nature = declared_nature(activation, term, node);
    if (nature != NATURE_UNKNOWN || depth == PART_DEPTH_MAX)
        return nature;
    if (term->size < WORD_SIZE)
        return NATURE_NUMBER;
    if (term->sort == TERM_JOIN)
        return joined_nature(activation, term, node);
    if (term->sort != TERM_SUM)
        return NATURE_UNKNOWN;
    nature = NATURE_NUMBER;
    for (size_t i = 0; i < COUNT_OF(term->parts) && term->parts[i] && nature != NATURE_POINTER; i++) {
        enum nature part =
            term->scales[i] == 1 ? nature_of(activation, term->parts[i], node, depth + 1) : NATURE_NUMBER;
        nature = part == NATURE_NUMBER ? nature : part;
    }
    return nature;
}

// Which part of a sum is the pointer, or -1.
static int base_position(const struct link *link)
{
    const struct term *sum = link->term;
    bool may_be_base[2] = {sum->scales[0] == 1, sum->parts[1] && sum->scales[1] == 1};
    if (!may_be_base[0] || !may_be_base[1])
        return may_be_base[0] ? 0 : may_be_base[1] ? 1 : -1;
    enum nature first = nature_of(link->activation, sum->parts[0], sum->node, 0);
    enum nature second = nature_of(link->activation, sum->parts[1], sum->node, 0);
    if (first != second)
        return first == NATURE_POINTER || second == NATURE_NUMBER ? 0 : 1;
    struct valuation valuation = valuation_at(link, false);
    uint64_t value;
    for (int i = 0; i < 2; i++)
        if (term_value(&valuation, sum->parts[i], WORD_SIZE, &value) && mapping_at(link, value))
            return i;
    return -1;
}

static bool base_value(const struct link *link, int position, uint64_t *value)
{
    const struct term *sum = link->term;
    struct term *other = sum->parts[!position];
    for (int trusts_memory = 0; trusts_memory < 2; trusts_memory++) {
        struct valuation valuation = valuation_at(link, trusts_memory);
        uint64_t index = 0;
        if (!other || term_value(&valuation, other, WORD_SIZE, &index)) {
            *value = link->value - sum->number - index * sum->scales[!position];
            return true;
        }
        if (term_value(&valuation, sum->parts[position], WORD_SIZE, value))
            return true;
    }
    return false;
}

static bool sum_pass(struct chain *chain, struct link *link)
{
    if (!chain->is_pointer || link->size < WORD_SIZE || link->term->size < WORD_SIZE)
        return false;
    int position = mapping_at(link, link->term->number) ? -1 : base_position(link);
    uint64_t base = link->term->number;
    if (position >= 0 && !base_value(link, position, &base))
        return false;
    chain->is_over = mapping_at(link, base) && mapping_at(link, base) != mapping_at(link, link->value);
    // No member or element lies so far in, so the other part is what makes the address.
    bool is_far = link->value - base + OFFSET_MAX > 2 * OFFSET_MAX;
    if (position < 0 || chain->is_over || is_far)
        return false;
    link->term = link->term->parts[position];
    link->value = base;
    return true;
}

static void narrow(struct link *link, unsigned size)
{
    link->size = size < link->size ? size : link->size;
    link->value = number_truncate(link->value, link->size);
}

// A loop steps the pointer on, and its last round would have faulted already.
static bool is_later_round(const struct chain *chain, const struct link *join, const struct alternative *way)
{
    struct activation *activation = join->activation;
    const struct link *access = chain->links.items;
    const struct term *step = term_whole_source(activation, way->term);
    bool is_own_access = chain->is_pointer && access->activation == activation && !activation->depth &&
                         access->value < PAGE_BYTES && join->valid_at == activation->node;
    return is_own_access && step->sort == TERM_SUM && !step->parts[1] && step->scales[0] == 1 &&
           terms_agree(activation, step->parts[0], join->term, WORD_SIZE) &&
           graph_dominates(activation->graph, activation->node, way->from) && !access->term->parts[1] &&
           !mapping_at(join, access->value - step->number);
}

static bool join_pass(const struct chain *chain, struct link *link)
{
    narrow(link, link->term->size);
    struct alternatives ways = alternatives_for(link->activation, link->term, link->valid_at, link->value, link->size);
    if (ways.count == 2 && is_later_round(chain, link, &ways.items[0]))
        ways = (struct alternatives){ways.items + 1, 1, 0};
    else if (ways.count == 2 && is_later_round(chain, link, &ways.items[1]))
        ways.count = 1;
    if (ways.count != 1)
        return false;
    link->term = ways.items[0].term;
    link->valid_at = ways.items[0].valid_at;
    return true;
}

static bool entry_pass(struct link *link)
{
    struct argument argument = entry_argument(link->activation, link->term);
    if (!argument.term)
        return false;
    link->term = argument.term;
    link->activation = argument.caller;
    link->valid_at = argument.caller->node;
    return true;
}

// Moves the link one step back, if there is one.
static bool link_advance(struct chain *chain, struct link *link)
{
    struct term *earlier = link->term->parts[0];
    switch (link->term->sort) {
    case TERM_LOAD:
        earlier = term_stored(link->activation, link->term);
        if (!earlier || earlier->sort == TERM_UNKNOWN)
            return false;
        // fall through
    case TERM_COPY:
        narrow(link, link->term->size);
        link->term = earlier;
        return true;
    case TERM_SUM:
        return sum_pass(chain, link);
    case TERM_JOIN:
    case TERM_SELECT:
        return join_pass(chain, link);
    case TERM_ENTRY:
        return entry_pass(link);
    default:
        return false;
    }
}

// A number that a cast has narrowed to zero need not have been zero before.
static bool is_wider_number(const struct chain *chain, const struct link *link)
{
    const struct term *term = link->term;
    if (chain->is_pointer)
        return false;
    if (term->sort == TERM_CONSTANT)
        return term->number != link->value;
    return term->sort == TERM_COPY && cell_is_slot(term->cell) && term->size > link->size;
}

static bool link_is_contradicted(const struct link *link)
{
    if (link->term->sort == TERM_LOAD || link->term->sort == TERM_SUM)
        return false;
    struct valuation valuation = valuation_at(link, false);
    uint64_t value;
    return term_value(&valuation, link->term, link->size, &value) && value != link->value;
}

static bool end_is_confirmed(const struct chain *chain)
{
    const struct link *end = chain_end(chain);
    struct valuation valuation = valuation_at(end, true);
    uint64_t address, value = 0;
    if (end->term->sort != TERM_LOAD)
        return end->term->sort == TERM_CONSTANT;
    return term_value(&valuation, end->term->parts[0], WORD_SIZE, &address) &&
           target_read(end->activation->examination->target, address, &value, end->size) && value == end->value;
}

// The slice knows only of the stores that the code means to make.
static void overrun_doubt_apply(struct chain *chain)
{
    for (size_t i = 0; i + 1 < chain->links.count; i++) {
        const struct link *link = &chain->links.items[i];
        if (link->term->sort == TERM_LOAD &&
            slot_may_be_overrun(link->activation, link->term->parts[0]->number, link->value)) {
            if (!end_is_confirmed(chain)) {
                chain->links.count = i + 1;
                chain->is_cut = true;
            }
            return;
        }
    }
}

// Something has changed a slot behind the code's back. The last load from one is as far as the value is certain.
static void cut_at_last_load(struct chain *chain)
{
    while (chain->links.count && chain_end(chain)->term->sort != TERM_LOAD)
        chain->links.count--;
    chain->is_cut = true;
}

struct chain chain_follow(struct activation *activation, struct term *term, uint64_t value, unsigned size,
                          bool is_pointer)
{
    struct chain chain = {.is_pointer = is_pointer};
    struct link link = {activation, term, number_truncate(value, size), size, activation->node};
    do {
        if (is_wider_number(&chain, &link) || link_is_contradicted(&link)) {
            cut_at_last_load(&chain);
            return chain;
        }
        VECTOR_PUSH(activation->arena, &chain.links, link);
        chain.is_cut = chain.links.count == LINKS_MAX || link.activation->steps_left < 0;
    } while (!chain.is_cut && link_advance(&chain, &link));
    if (chain_end(&chain)->term->sort != TERM_UNSET)
        overrun_doubt_apply(&chain);
    return chain;
}
