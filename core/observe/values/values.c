#include "core/observe/values/values.h"

#include "core/base/text.h"
#include "core/debuginfo/formula.h"
#include "core/flow/name/initialisation.h"
#include "core/observe/values/listed_variables.h"
#include "core/report/interpreter.h"
#include "core/source/file.h"
#include "core/value/format.h"
#include "core/value/layout.h"
#include "core/value/scalars.h"

#include <string.h>

struct frame_reading {
    struct site site;
    struct format_options options;
    bool is_in_prologue;
};

// Optimised code says when a variable has a value. A fixed slot in the frame holds garbage until it is set.
static enum initialisation slot_initialisation(const struct site *site, const struct variable *variable)
{
    struct location slot = variable_location(&site->machine, variable);
    uint64_t bottom = site->machine.registers.values[REGISTER_SP] - RED_ZONE;
    if (slot.type != LOCATION_MEMORY || slot.address < bottom || slot.address >= site->machine.frame_address)
        return INITIALISED;
    const struct type *type = variable_type(&site->machine, variable);
    uint64_t size = layout_size(type);
    enum initialisation state = site_initialisation(site, slot.address, size ? size : WORD_SIZE);
    if (state == DESTROYED) // what is no object shares its slot with one
        return type_sort(type) == TYPE_STRUCT ? DESTROYED : PERHAPS_INITIALISED;
    if (type_sort(type) == TYPE_STRUCT && !type_is_declaration(type) && !type_members(type)->count)
        return INITIALISED;
    // Only a slot with a size and a place of its own can be seen to be untouched.
    uint64_t length;
    bool is_sized_at_run_time =
        type_sort(type) == TYPE_ARRAY && !type_length(variable_declared_type(variable), &length);
    return state == NOT_INITIALISED && (!size || is_sized_at_run_time) ? PERHAPS_INITIALISED : state;
}

static enum value_state local_state(const struct site *site, const struct variable *variable,
                                    enum initialisation initialisation)
{
    switch (initialisation) {
    case INITIALISED:
        return STATE_KNOWN;
    case ADDRESS_TAKEN: // on its own line, perhaps for a constructor that has not run yet
        return variable->line == site->place->line ? STATE_PERHAPS_UNINITIALIZED : STATE_KNOWN;
    case PERHAPS_INITIALISED:
        return STATE_PERHAPS_UNINITIALIZED;
    default:
        return STATE_UNINITIALIZED;
    }
}

// A large argument may be passed as a pointer, which the prologue has yet to put where the DWARF seeks it.
static bool is_reached_through_pointer(const struct site *site, const struct variable *variable)
{
    SCOPED_ARENA(arena);
    struct formulas formulas = variable_formulas(arena, variable, site->machine.function, site->machine.address);
    const struct formula *formula = formulas.items;
    return formulas.count && formula->is_address &&
           (formula->is_indirect || (formula->base == BASE_REGISTER && formula->register_number != REGISTER_SP &&
                                     formula->register_number != REGISTER_FP));
}

// The stack has run out before all arguments were stored. Some are still in their registers.
static struct value argument_in_prologue(const struct site *site, const struct variable *variable)
{
    struct value value = value_of_variable(&site->machine, variable);
    struct location slot = variable_location(&site->machine, variable);
    const struct type *type = variable_declared_type(variable);
    if (variable_has_fixed_location(variable) && is_reached_through_pointer(site, variable))
        return value_part(site->machine.target, &(struct value){.location = {.type = LOCATION_UNREADABLE}}, type, 0);
    bool is_in_callers_frame = slot.address >= site->machine.frame_address;
    if (slot.type != LOCATION_MEMORY || is_in_callers_frame || !variable_has_fixed_location(variable))
        return value;
    uint64_t size = layout_size(type);
    if (size && site_initialisation(site, slot.address, size) == INITIALISED && size <= WORD_SIZE)
        return value;
    struct value pending = {.location = size ? site_pending_store(site, slot.address, size) : LOCATION_NONE};
    if (pending.location.type != LOCATION_BYTES)
        pending.location.type = LOCATION_UNREADABLE;
    return value_part(site->machine.target, &pending, type, 0);
}

// Completes one whose name, and state as far as the code tells, are set.
static struct report_value value_describe(const struct frame_reading *reading, const struct value *value,
                                          struct report_value described)
{
    const struct site *site = &reading->site;
    if (described.state == STATE_UNINITIALIZED)
        return described;
    struct format_options options = reading->options;
    options.name = described.name;
    options.module = site->machine.image->module;
    options.may_be_unconstructed |= described.state == STATE_PERHAPS_UNINITIALIZED;
    described.text = value_format(site->examination->arena, site->machine.space, value, &options);
    if (text_equal(described.text, MASK))
        return (struct report_value){described.name, .state = STATE_MASKED, .argument = described.argument};
    if (!described.text)
        described.state = value_is_optimized_out(value) ? STATE_OPTIMIZED_OUT : STATE_UNREADABLE;
    return described;
}

// "shop::Cart::Cart" or "Box<int>::~Box".
static bool is_constructor_or_destructor(struct arena *arena, const char *function)
{
    const char *plain = function ? name_without_arguments(arena, function) : "", *colon = strrchr(plain, ':');
    if (!colon)
        return false;
    const char *name = colon + 1 + (colon[1] == '~');
    return text_ends(arena_strndup(arena, plain, (size_t)(colon - plain)), arena_printf(arena, "%s:", name));
}

// Nothing says how far an object's members have been built, or whether a static one has been.
static bool may_be_unconstructed(const struct site *site, const struct variable *variable)
{
    if (variable_is_static(variable))
        return true;
    return text_equal(variable->name, "this") &&
           is_constructor_or_destructor(site->examination->arena, site->frame->function);
}

static void variable_add(const struct frame_reading *frame_reading, const struct variable *variable,
                         struct report_values *values)
{
    const struct site *site = &frame_reading->site;
    enum initialisation initialisation = variable->is_argument ? INITIALISED : slot_initialisation(site, variable);
    if (initialisation == DESTROYED)
        return;
    struct frame_reading own_reading = *frame_reading, *reading = &own_reading;
    reading->options.may_be_unconstructed = may_be_unconstructed(site, variable);
    struct value value = reading->is_in_prologue && variable->is_argument ? argument_in_prologue(site, variable)
                                                                          : value_of_variable(&site->machine, variable);
    enum value_state state = local_state(site, variable, initialisation);
    struct report_value described = value_describe(
        reading, &value,
        (struct report_value){.name = variable->name, .state = state, .argument = variable->is_argument});
    // On its own line, what a loop's last round left in the slot is no value of this variable.
    if (state == STATE_PERHAPS_UNINITIALIZED && variable->line == site->place->line && !value_is_struct(&value))
        described.text = NULL;
    VECTOR_PUSH(site->examination->arena, values, described);
}

static void bounds_gather(struct frame_reading *reading, const struct variables *variables)
{
    const struct site *site = &reading->site;
    struct arena *arena = site->examination->arena;
    struct target *target = site->machine.target;
    FOR_EACH (variable, variables) {
        struct value value = value_of_variable(&site->machine, variable);
        if (value_is_pointer(&value))
            value = value_element(target, &value, 0);
        container_bounds_add(arena, target, &value, &reading->options.bounds);
        const struct members *members = type_members(type_library(value.type) == LIBRARY_NONE ? value.type : NULL);
        for (size_t i = 0; i < members->count && i < FRAME_VALUES_MAX; i++) {
            struct value member = value_member(target, &value, &members->items[i]);
            container_bounds_add(arena, target, &member, &reading->options.bounds);
        }
    }
}

// A frame that overflowed the stack may not be set up at all, and then no location in it can be trusted.
static bool frame_is_set_up(const struct site *site)
{
    return site->machine.frame_address - site->machine.registers.values[REGISTER_SP] > PAGE_BYTES &&
           site->machine.frame_address;
}

static bool is_in_optimised_frame(void *argument, uint64_t address)
{
    struct examination *examination = argument;
    FOR_EACH (frame, &examination->stack.frames) {
        if (address < frame->registers.values[REGISTER_SP] - RED_ZONE || address >= frame->frame_address ||
            frame->is_tail_call)
            continue;
        const struct image *image = space_image_at(examination->space, stack_frame_address(frame));
        bool has_lines = image && policy_wants_lines(&examination->policy, image->module);
        const struct place *function =
            has_lines ? module_function_place(image->module, stack_frame_address(frame) - image->bias) : NULL;
        return function && place_may_be_optimised(function);
    }
    return false;
}

static struct report_values frame_values(struct examination *examination, int index)
{
    struct secrets *secrets = &examination->secrets;
    struct report *report = examination->report;
    struct report_values values = {0};
    const struct frame *frame = &report_frames(report)->items[index];
    if (frame->script_frame)
        return examination->interpreter->locals(examination, frame, FRAME_VALUES_MAX);
    struct frame_reading reading = {
        .options = {secrets, .is_in_optimised_frame = is_in_optimised_frame, .context = examination}};
    if (!site_open_cheaply(examination, index, &reading.site))
        return values;
    reading.is_in_prologue = report->seen.stack_end.where && frame->depth == 0;
    if (reading.is_in_prologue && !frame_is_set_up(&reading.site))
        return values;
    const char *line = reading.options.line =
        frame->source ? source_code(source_open(report, frame, &(struct error){0}), frame->line) : NULL;
    if (frame == report->culprit && report->expression) // it may stand on another line of the statement
        reading.options.line = arena_printf(examination->arena, "%s %s", line ? line : "", report->expression);
    struct variables variables = variables_choose(&reading.site, line);
    if (reading.site.place->language == LANGUAGE_CXX)
        bounds_gather(&reading, &variables);
    FOR_EACH (variable, &variables)
        variable_add(&reading, variable, &values);
    return values;
}

void examine_values(struct examination *examination)
{
    struct report *report = examination->report;
    struct frames *frames = &report_thread(report)->frames;
    int described = 0;
    for (int i = 0; (size_t)i < frames->count && !report->hides_values; i++) {
        bool is_culprit = i == report->culprit_index;
        if (is_culprit || (frames->items[i].user && described++ < DETAILED_FRAMES_MAX))
            frames->items[i].values = frame_values(examination, i);
        if (is_culprit)
            report->values = frames->items[i].values;
    }
    if (report->values.count && report->culprit->has_run_on)
        report_note(report, "%s has run on since the exception, so its values may have changed.",
                    report->culprit->function);
}
