#include "core/flow/name/naming.h"

#include "core/base/text.h"
#include "core/flow/name/call_paths.h"
#include "core/flow/name/cursors.h"
#include "core/flow/name/globals.h"
#include "core/flow/slice/term_value.h"
#include "core/value/layout.h"

#include <inttypes.h>

enum { DEPTH_MAX = 16, COPIES_MAX = 32 };

static const struct path *binding_path(struct scope *scope, const struct binding *binding, size_t node)
{
    const struct variable *variable = binding->variable;
    struct path root = {STEP_VARIABLE,
                        .name = text_equal(variable->name, "__closure") ? "this" : variable->name,
                        .type = variable_declared_type(variable),
                        .variable = variable,
                        .standing = binding->standing,
                        .has_changed = binding_has_changed(scope, binding, node),
                        .may_have_changed = node != scope->node && !binding_is_kept(scope, binding)};
    return path_extend(scope->activation->arena, NULL, root);
}

static bool binding_holds(struct scope *scope, const struct binding *binding, struct term *term, unsigned size)
{
    if (!binding->value || !binding->piece_size || binding->piece_size > size)
        return false;
    if (terms_agree(scope->activation, binding->value, term, (unsigned)binding->piece_size))
        return true;
    struct linear held = scope_linear(scope, binding->value), wanted = scope_linear(scope, term);
    struct linear difference = linear_minus(held, &wanted);
    return !binding->is_fixed && !difference.is_too_long && linear_is_zero(&difference);
}

static void holders_add(struct scope *scope, struct term *term, unsigned size, size_t node, struct paths *found)
{
    const struct bindings *bindings = scope_bindings(scope, node);
    FOR_EACH (binding, bindings) {
        struct descent descent = {.scope = scope, .size = (unsigned)binding->piece_size, .found = found};
        if (binding_holds(scope, binding, term, size))
            descend_into(&descent, binding_path(scope, binding, node),
                         (struct linear){.constant = (int64_t)binding->piece_offset});
    }
}

void load_paths_add(struct scope *scope, struct term *load, struct paths *found)
{
    struct linear address = scope_linear(scope, load->parts[0]);
    struct descent descent = {.scope = scope, .address = &address, .size = load->size, .found = found};
    size_t known = found->count;
    paths_at_address(&descent, load->node);
    if (found->count == known && graph_dominates(scope->activation->graph, load->node, scope->node) &&
        cursors_replace(scope, &address))
        paths_at_address(&descent, load->node);
}

struct paths paths_of_value(struct scope *scope, struct term *term, unsigned size)
{
    struct paths found = {0};
    if (scope->depth == DEPTH_MAX || --scope->paths_left < 0)
        return found;
    scope->depth++;
    // Behind copies and temporaries. A narrower copy keeps only a variable that fits in it.
    struct term *source = term;
    unsigned kept = size;
    for (int i = 0; i < COPIES_MAX && !scope_loads_variable(scope, source); i++) {
        struct term *earlier = source->sort == TERM_COPY ? source->parts[0] : term_stored(scope->activation, source);
        if (!earlier || (earlier->sort == TERM_UNKNOWN && source->sort == TERM_LOAD))
            break;
        kept = source->size < kept ? source->size : kept;
        source = earlier;
    }
    if (!scope_loads_variable(scope, source))
        holders_add(scope, term, size, scope->node, &found);
    if (source->sort == TERM_LOAD && source->size <= kept)
        load_paths_add(scope, source, &found);
    else if (source->sort == TERM_RESULT)
        call_paths_add(scope, source, kept, &found);
    scope->depth--;
    return found;
}

static bool offset_is_inside(const struct linear *offset, uint64_t size)
{
    return offset->count || (offset->constant >= 0 && (!size || (uint64_t)offset->constant < size));
}

static void variable_in_memory_descend(const struct descent *descent, const struct binding *binding, size_t node)
{
    struct linear start = scope_linear(descent->scope, binding->address);
    struct linear offset = linear_minus(*descent->address, &start);
    uint64_t size = binding->piece_size;
    // Addresses that are mere numbers must really lie in it, for any index would fit.
    bool is_near = start.count || (offset.constant >= 0 && (uint64_t)offset.constant < size);
    if (!linear_includes(descent->address, &start) || !offset_is_inside(&offset, size) || !is_near)
        return;
    offset.constant += (int64_t)binding->piece_offset;
    descend_into(descent, binding_path(descent->scope, binding, node), offset);
}

static void pointer_variable_descend(const struct descent *descent, const struct binding *binding, size_t node)
{
    struct scope *scope = descent->scope;
    if (binding->piece_size != WORD_SIZE)
        return;
    struct linear start = scope_linear(scope, binding->value), offset = linear_minus(*descent->address, &start);
    if (linear_is_zero(&start) || !linear_includes(descent->address, &start))
        return;
    struct paths pointers = {0};
    descend_into(&(struct descent){.scope = scope, .size = WORD_SIZE, .found = &pointers},
                 binding_path(scope, binding, node), (struct linear){.constant = (int64_t)binding->piece_offset});
    FOR_EACH (pointer, &pointers) {
        uint64_t reach = (*pointer)->node_header + layout_size(type_target((*pointer)->type));
        if (start.count || (offset.constant >= 0 && (uint64_t)offset.constant < reach))
            descend_through(descent, *pointer, offset);
    }
}

static void variables_descend(const struct descent *descent, size_t node)
{
    const struct bindings *bindings = scope_bindings(descent->scope, node);
    FOR_EACH (binding, bindings) {
        if (binding->address)
            variable_in_memory_descend(descent, binding, node);
        if (binding->value && !binding->is_fixed)
            pointer_variable_descend(descent, binding, node);
    }
}

void paths_at_address(const struct descent *descent, size_t node)
{
    const struct linear *address = descent->address;
    size_t known = descent->found->count;
    variables_descend(descent, node);
    if (node != descent->scope->node && descent->found->count == known)
        variables_descend(descent, descent->scope->node);
    if (descent->found->count == known)
        global_descend(descent);
    for (size_t i = 0; i < address->count; i++) {
        if (address->addends[i].scale != 1)
            continue;
        struct linear offset = *address;
        linear_add(&offset, address->addends[i].term, -1);
        struct paths pointers = paths_of_value(descent->scope, address->addends[i].term, WORD_SIZE);
        FOR_EACH (pointer, &pointers)
            descend_through(descent, *pointer, offset);
    }
}

bool linear_value(struct scope *scope, const struct linear *linear, uint64_t *value)
{
    *value = (uint64_t)linear->constant;
    for (size_t i = 0; i < linear->count; i++) {
        uint64_t part;
        if (scope->node != scope->activation->node ||
            !term_present_value(scope->activation, linear->addends[i].term, WORD_SIZE, &part))
            return false;
        *value += part * (uint64_t)linear->addends[i].scale;
    }
    return true;
}

bool path_holds(struct scope *scope, const struct path *path, uint64_t value)
{
    uint64_t address, held;
    return path->address && !path_root(path)->has_changed && linear_value(scope, path->address, &address) &&
           target_read(scope->activation->examination->target, address, &held, sizeof held) && held == value;
}

static const char *number_name(struct scope *scope, struct term *term, unsigned size)
{
    struct paths paths = paths_of_value(scope, term, size);
    FOR_EACH (path, &paths) {
        const struct path *root = path_root(*path);
        enum type_sort sort = type_sort((*path)->type);
        if (root->standing >= STANDING_HELD && !root->has_changed && sort != TYPE_POINTER && sort != TYPE_REFERENCE)
            return path_text(scope->activation->arena, *path);
    }
    return NULL;
}

// An int is extended only after its constant has been added.
static const char *index_name(struct scope *scope, struct term *term, int64_t *constant)
{
    const char *name = number_name(scope, term, WORD_SIZE);
    struct term *sum = term->sort == TERM_COPY ? term->parts[0] : term;
    if (name || sum->sort != TERM_SUM || sum->parts[1] || sum->scales[0] != 1)
        return name;
    *constant = (int64_t)((uint64_t)*constant + (uint64_t)number_sign_extend(sum->number, sum->size));
    return number_name(scope, sum->parts[0], sum->size);
}

const char *index_text(struct scope *scope, const struct linear *index)
{
    struct arena *arena = scope->activation->arena;
    int64_t constant = index->constant;
    bool is_simple = index->count == 1 && index->addends[0].scale == 1;
    const char *name = is_simple ? index_name(scope, index->addends[0].term, &constant) : NULL;
    if (name && constant)
        return arena_printf(arena, "%s %c %" PRIu64, name, constant < 0 ? '-' : '+',
                            constant < 0 ? -(uint64_t)constant : (uint64_t)constant);
    uint64_t number;
    bool may_show_number = !index->count || !scope->activation->examination->report->hides_values;
    if (!name && may_show_number && linear_value(scope, index, &number))
        return arena_printf(arena, "%" PRId64, (int64_t)number);
    return name;
}
