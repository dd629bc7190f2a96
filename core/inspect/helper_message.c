#include "core/inspect/helper_message.h"

#include "core/analyze/helpers.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/flow/initialisation.h"
#include "core/flow/term.h"
#include "core/privacy/names.h"
#include "core/runtime/glibc/formats.h"
#include "core/value/layout.h"
#include "core/value/literal.h"
#include "core/value/printer.h"

#include <string.h>

enum { MESSAGE_MAX = 4096 };

// Of a C string or one of C++'s. NULL if it cannot be read.
static const char *text_read(const struct site *site, const struct value *value, struct value *first)
{
    struct arena *arena = site->examination->arena;
    struct contents contents = {.count = MESSAGE_MAX};
    if (value_is_pointer(value))
        *first = value_element(site->machine.target, value, 0);
    else if (printer_read(arena, site->machine.target, value, 1, &contents) && contents.children.count)
        *first = contents.children.items[0];
    else
        return NULL;
    if (first->location.type != LOCATION_MEMORY || value_size(first) != 1)
        return NULL;
    return target_string(site->machine.target, arena, first->location.address,
                         contents.count < MESSAGE_MAX ? contents.count : MESSAGE_MAX);
}

// A function with "..." saves its argument registers in its frame, and its va_list says where. 0 if unknown.
static uint64_t saved_registers_find(const struct site *site)
{
    struct target *target = site->machine.target;
    FOR_EACH (variable, place_variables(site->place)) {
        struct value list = value_of_variable(&site->machine, variable);
        list = value_is_array(&list) ? value_element(target, &list, 0) : list;
        struct member member;
        if (variable->is_argument || list.location.type != LOCATION_MEMORY ||
            !layout_member(list.type, architecture.variadic_area_member, &member) ||
            site_initialisation(site, list.location.address, value_size(&list)) > ADDRESS_TAKEN)
            continue;
        uint64_t start = target_word(target, list.location.address + member.offset) - architecture.variadic_area_offset;
        uint64_t last = start + (ARGUMENT_REGISTER_COUNT - 1) * WORD_SIZE;
        if (last >= site->machine.registers.values[REGISTER_SP] && last < site->machine.frame_address)
            return start;
    }
    return 0;
}

static const char *format_fill(const struct site *site, const char *format)
{
    struct target *target = site->machine.target;
    uint64_t registers = place_is_variadic(site->place) ? saved_registers_find(site) : 0, named = 0;
    FOR_EACH (variable, place_variables(site->place)) {
        const struct type *type = variable_declared_type(variable);
        if (variable->is_argument && (type_sort(type) == TYPE_STRUCT || type_sort(type) == TYPE_FLOAT))
            return format;
        named += variable->is_argument;
    }
    struct format_arguments arguments = {0};
    for (uint64_t i = named; registers && i < ARGUMENT_REGISTER_COUNT; i++)
        VECTOR_PUSH(site->examination->arena, &arguments, target_word(target, registers + i * WORD_SIZE));
    return registers ? format_expand(site->examination->arena, target, format, &arguments) : format;
}

// A macro often passes __FILE__ and __func__ too.
static bool names_caller(const char *text, const struct frame *culprit)
{
    return (culprit->file && text_equal(path_name(text), path_name(culprit->file))) ||
           (text_ends(culprit->function, text) && text_word(culprit->function, text));
}

// The program's own literal is a message in any case. Other text may be mere data, unless the helper prints.
static const char *message_read(const struct site *site, bool prints)
{
    const struct report *report = site->examination->report;
    bool shows_data = prints && !report->evidence.hides_values;
    struct strings parts = {0};
    const char *last = NULL;
    FOR_EACH (variable, place_variables(site->place)) {
        if (!variable->is_argument || !type_is_text(variable_declared_type(variable)))
            continue;
        struct value value = value_of_variable(&site->machine, variable), first;
        last = text_read(site, &value, &first);
        bool is_message =
            last && *last && !names_caller(last, report->culprit) &&
            !name_secrecy(variable->name, site->examination->secrets.words) &&
            (shows_data || string_is_literal(site->machine.space, site->machine.image->module, &first, last));
        last = is_message ? *VECTOR_PUSH(report->arena, &parts, last) : NULL;
    }
    if (last && shows_data)
        parts.items[parts.count - 1] = format_fill(site, last);
    return parts.count ? strings_join(report->arena, &parts, ": ") : NULL;
}

// A constant that the call at the node was given, or 0.
static uint64_t constant_argument(struct activation *activation, size_t node, int position)
{
    struct cell cell = cell_of_register(architecture.argument_registers[position]);
    const struct term *passed = term_whole_source(activation, term_before(activation, node, cell));
    return passed->sort == TERM_CONSTANT ? passed->number : 0;
}

// Without a variable to name it, only a few words are taken for a message: a file's name may come first.
static const char *literal_words(struct examination *examination, uint64_t address)
{
    const char *text = address_is_among_constants(examination->target, address)
                           ? target_string(examination->target, examination->arena, address, MESSAGE_MAX)
                           : NULL;
    bool is_text = text && !text_contains(text_printable(examination->arena, text), "\\x");
    return is_text && strchr(text, ' ') ? text : NULL;
}

// Where the helper's own variables are gone or not described, the culprit's code may still show what it passed.
static const char *passed_message(struct examination *examination, int index)
{
    struct site site;
    const struct frame *frames = report_frames(examination->report)->items;
    struct activation *caller = activation_at(examination, frames[index + 1].depth);
    bool is_described = site_open(examination, index, &site);
    const struct variable *first = is_described ? place_variables(site.place)->items : NULL;
    if (!activation_is_traceable(caller) ||
        (is_described && !(first && first->is_argument && type_is_text(variable_declared_type(first)))))
        return NULL;
    const char *text = literal_words(examination, constant_argument(caller, caller->node, 0));
    return text && is_described && !examination->report->evidence.hides_values ? format_fill(&site, text) : text;
}

// Once the helper is inlined, its message goes straight to its last call that prints.
static const char *printed_message(struct examination *examination, int index)
{
    struct site site;
    if (!site_open(examination, index, &site) || !activation_is_traceable(site.activation))
        return NULL;
    struct activation *activation = site.activation;
    size_t node = activation->node;
    do
        node = activation->graph->nodes[node].dominator;
    while (node != activation->graph->root && activation_instruction(activation, node)->operation != OPERATION_CALL);
    if (node == activation->graph->root || !place_in_call(activation, node, site.place))
        return NULL;
    const char *symbol = code_destination(examination->space, activation_instruction(activation, node)).symbol;
    if (text_among(symbol, "fputs puts fwrite"))
        return literal_words(examination, constant_argument(activation, node, 0));
    if (!text_equal(symbol, "fprintf"))
        return NULL;
    const char *format =
        target_string(examination->target, examination->arena, constant_argument(activation, node, 1), MESSAGE_MAX);
    const char *conversion = format ? strchr(format, '%') : NULL;
    return text_starts(conversion, "%s") && !strchr(conversion + 1, '%')
               ? literal_words(examination, constant_argument(activation, node, 2))
               : NULL;
}

void examine_helper_message(struct examination *examination)
{
    struct report *report = examination->report;
    const struct frame *helper = report_helper(report), *frames = report_frames(report)->items;
    if (!helper || report->culprit_index < 0 || examination->target->is_private)
        return;
    bool prints = false;
    for (const struct frame *inner = frames; inner <= helper; inner++)
        prints |= inner->helper && (inner->conduct & CONDUCT_PRINTS);
    // The outermost has what the culprit passed, unless that is optimised out.
    const char *message = NULL;
    struct site site;
    for (int index = (int)(helper - frames); index >= 0 && frames[index].helper && !message; index--)
        message = site_open(examination, index, &site) ? message_read(&site, prints) : NULL;
    if (!message && helper + 1 == report->culprit)
        message = (helper->inlined ? printed_message : passed_message)(examination, (int)(helper - frames));
    report->evidence.helper_message = message ? text_trim(report->arena, message) : NULL;
}
