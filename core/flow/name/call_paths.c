#include "core/flow/name/call_paths.h"

#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/flow/name/naming.h"
#include "core/value/layout.h"

#include <string.h>

struct callee callee_of(struct activation *activation, size_t node)
{
    struct space *space = activation->examination->space;
    struct destination destination = code_destination(space, activation_instruction(activation, node));
    const struct image *image = space_image_at(space, destination.address);
    struct callee callee = {.entry = destination.address};
    if (image && image->module->dwarf)
        callee.function = module_function_place(image->module, destination.address - image->bias);
    if (text_equal(destination.symbol, "__dynamic_cast"))
        callee.name = "dynamic_cast";
    else if (destination.symbol)
        callee.name = name_as_called(activation->arena, destination.symbol);
    return callee;
}

const char *function_own_name(struct arena *arena, const char *name)
{
    const char *symbols = text_word(name, "operator");
    if (symbols)
        return symbols;
    const char *plain = name_without_arguments(arena, name), *scope_end = strrchr(plain, ':');
    return scope_end ? scope_end + 1 : plain;
}

static size_t argument_count(const struct place *function)
{
    size_t count = 0;
    const struct variables *variables = place_variables(function);
    FOR_EACH (variable, variables)
        count += variable->is_argument && !variable->is_artificial;
    return count;
}

static struct paths receivers_of(struct scope *scope, size_t call, const struct type *class)
{
    struct activation *activation = scope->activation;
    struct term *self = term_before(activation, call, cell_of_register(REGISTER_FIRST_ARGUMENT));
    struct linear address = scope_linear(scope, self);
    struct paths found = {0};
    paths_at_address(&(struct descent){.scope = scope, .address = &address, .class = class, .found = &found}, call);
    // A temporary, such as the iterator that find() returned.
    struct term temporary = {.sort = TERM_LOAD, .node = call, .size = WORD_SIZE, .parts = {self}};
    struct term *stored = found.count ? NULL : term_stored(activation, &temporary);
    if (stored && term_whole_source(activation, stored)->sort == TERM_RESULT)
        call_paths_add(scope, term_whole_source(activation, stored), WORD_SIZE, &found);
    return found;
}

// A map takes its key by reference, and that has no number.
static void index_set(struct scope *scope, size_t call, const struct place *function, struct path *step)
{
    const struct variables *variables = place_variables(function);
    FOR_EACH (variable, variables) {
        const struct type *type = variable_declared_type(variable);
        if (!variable->is_argument || type_sort(type) != TYPE_INTEGER || type_size(type) != WORD_SIZE)
            continue;
        struct linear index =
            scope_linear(scope, term_before(scope->activation, call, cell_of_register(REGISTER_SECOND_ARGUMENT)));
        step->index = arena_copy(scope->activation->arena, &index, sizeof index);
    }
}

// False for an operator that is no access.
static bool method_step_set(struct scope *scope, size_t call, const struct place *function, struct path *step)
{
    if (text_among(step->name, "operator[] at"))
        index_set(scope, call, function, step);
    if (text_equal(step->name, "operator[]")) {
        step->step = STEP_INDEX;
        step->name = step->index ? index_text(scope, step->index) : NULL;
    } else if (text_equal(step->name, "operator->")) {
        step->step = STEP_HELD_POINTER;
    } else if (text_equal(step->name, "operator*") && !step->has_arguments) {
        step->step = STEP_FOLLOW;
    } else {
        step->step = STEP_METHOD;
    }
    return step->step != STEP_METHOD || !text_word(step->name, "operator");
}

void call_paths_add(struct scope *scope, const struct term *result, unsigned size, struct paths *found)
{
    struct activation *activation = scope->activation;
    struct callee callee = callee_of(activation, result->node);
    const struct places *places = activation_places(activation, result->node);
    if (!callee.name || !places->count)
        return;
    struct path call = {STEP_CALL,
                        .name = function_own_name(activation->arena, callee.name),
                        .type = callee.function ? place_result_type(callee.function) : NULL,
                        .standing = STANDING_FIRM,
                        .line = places->items[0].line,
                        .column = places->items[0].column,
                        .has_arguments = !callee.function || argument_count(callee.function)};
    // A larger object is returned through memory, and a function of unknown type may have returned a whole word.
    if (call.type ? layout_size(call.type) > size : size < WORD_SIZE && !places_share_call(places->items, scope->place))
        return;
    bool is_method = callee.function && place_variable(callee.function, "this");
    const struct type *class = is_method ? place_class(callee.function) : NULL;
    struct paths receivers = class ? receivers_of(scope, result->node, class) : (struct paths){0};
    struct path method = call;
    if (receivers.count && method_step_set(scope, result->node, callee.function, &method)) {
        FOR_EACH (receiver, &receivers)
            VECTOR_PUSH(activation->arena, found, path_extend(activation->arena, *receiver, method));
    }
    if (!text_word(call.name, "operator"))
        VECTOR_PUSH(activation->arena, found, path_extend(activation->arena, NULL, call));
}
