#include "core/observe/helper/helper_message.h"

#include "core/attribute/helpers.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/flow/name/initialisation.h"
#include "core/flow/slice/term.h"
#include "core/observe/helper/printed_text.h"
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

struct given_text {
    const char *text;
    uint64_t address;
    bool is_literal;
};

struct given_texts VECTOR_OF(struct given_text);

static struct given_texts given_texts_read(const struct site *site)
{
    struct examination *examination = site->examination;
    struct given_texts texts = {0};
    FOR_EACH (variable, place_variables(site->place)) {
        if (!variable->is_argument || !type_is_text(variable_declared_type(variable)))
            continue;
        struct value value = value_of_variable(&site->machine, variable), first;
        const char *text = text_read(site, &value, &first);
        if (!text || !*text || names_caller(text, examination->report->culprit) ||
            name_secrecy(variable->name, examination->secrets.words))
            continue;
        // A C++ string can only be a copy of a literal.
        bool is_literal = value_is_pointer(&value)
                              ? address_is_among_constants(examination->target, first.location.address)
                              : string_is_literal(site->machine.space, site->machine.image->module, &first, text);
        VECTOR_PUSH(examination->arena, &texts, {text, first.location.address, is_literal});
    }
    return texts;
}

// What the helper has made of its texts, if it has printed them all.
static const char *printed_message(const struct site *site, const struct given_texts *texts)
{
    struct printed_text printed = printed_text_find(site);
    FOR_EACH (given, texts) {
        bool is_printed = false;
        FOR_EACH (pointer, &printed.pointers)
            is_printed |= *pointer == given->address;
        if (!is_printed)
            return NULL;
    }
    return printed.text;
}

// The program's own literal is a message in any case. Other text may be mere data, unless the helper has printed it.
static const char *message_read(const struct site *site)
{
    const struct report *report = site->examination->report;
    struct given_texts texts = given_texts_read(site);
    bool shows_data = !report->hides_values;
    bool takes_format = shows_data && (site->frame->conduct & CONDUCT_HELPS_ANY_CALLER);
    bool is_composed = texts.count > 1 || (texts.count && !texts.items->is_literal);
    const char *printed = shows_data && is_composed && !takes_format ? printed_message(site, &texts) : NULL;
    if (printed)
        return printed;
    struct strings parts = {0};
    FOR_EACH (given, &texts) {
        if (takes_format && given == &texts.items[texts.count - 1])
            VECTOR_PUSH(report->arena, &parts, format_fill(site, given->text));
        else if (given->is_literal)
            VECTOR_PUSH(report->arena, &parts, given->text);
    }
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
    return text && is_described && !examination->report->hides_values ? format_fill(&site, text) : text;
}

// Once the helper is inlined, its message goes straight to its calls that print.
static const char *inlined_message(struct examination *examination, int index)
{
    struct site site;
    struct printed_text printed =
        site_open(examination, index, &site) ? printed_text_find(&site) : (struct printed_text){0};
    FOR_EACH (pointer, &printed.pointers)
        if (!address_is_among_constants(examination->target, *pointer))
            return NULL;
    return printed.pointers.count && !text_contains(printed.text, "%") ? printed.text : NULL;
}

void examine_helper_message(struct examination *examination)
{
    struct report *report = examination->report;
    const struct frame *helper = report_helper(report), *frames = report_frames(report)->items;
    if (!helper || report->culprit_index < 0 || examination->target->is_private)
        return;
    // The outermost has what the culprit passed, unless that is optimised out.
    const char *message = NULL;
    struct site site;
    for (int index = (int)(helper - frames); index >= 0 && frames[index].helper && !message; index--)
        message = site_open(examination, index, &site) ? message_read(&site) : NULL;
    if (!message && helper + 1 == report->culprit)
        message = (helper->inlined ? inlined_message : passed_message)(examination, (int)(helper - frames));
    if (!message)
        return;
    report->seen.helper_message = (struct seen_helper_message){report->witness, text_trim(report->arena, message)};
    if (!report->message && !report->exception_type)
        report->message = report->seen.helper_message.text;
}
