#include "core/observe/heap/lifetimes.h"

#include "core/base/text.h"
#include "core/observe/values/listed_variables.h"
#include "core/runtime/shim/records.h"
#include "core/value/printer.h"

enum { CONTAINER_BYTES_MAX = 64 };

static bool is_set(const struct report *report, const struct variable *variable)
{
    FOR_EACH (value, &report->values)
        if (text_equal(value->name, variable->name))
            return value->state == STATE_KNOWN || value->state == STATE_MASKED;
    return false;
}

// Where a pointer, a reference or an iterator leads. 0 for anything else.
static uint64_t variable_destination(const struct site *site, const struct variable *variable)
{
    struct target *target = site->machine.target;
    struct value value = value_of_variable(&site->machine, variable);
    struct contents contents;
    uint64_t address = 0;
    if (type_sort(variable_declared_type(variable)) == TYPE_REFERENCE)
        return value.location.type == LOCATION_MEMORY ? value.location.address : 0;
    if (value_is_pointer(&value))
        return value_number(target, &value, &address) ? address : 0;
    while (printer_read(site->examination->arena, target, &value, 1, &contents)) {
        if (contents.shape != SHAPE_WRAPPER || !contents.children.count)
            return contents.shape == SHAPE_ITERATOR ? contents.address : 0;
        value = contents.children.items[0];
    }
    return 0;
}

static void dangling_check(const struct site *site, const struct variable *variable)
{
    struct examination *examination = site->examination;
    struct evidence *evidence = &examination->report->evidence;
    uint64_t address = variable_destination(site, variable);
    // A value that is plainly at fault for another reason leaves a stale pointer beside it innocent.
    bool is_explained = evidence->division != DIVISION_UNKNOWN ||
                        (evidence->bad_value.flaw != FLAW_UNKNOWN && evidence->bad_value.flaw != FLAW_WILD);
    if (!evidence->has_block && !is_explained)
        heap_freed_block_report(examination, address, BLOCK_HOLDS_DANGLING);
    if (evidence->block_is_freed && !evidence->dangling && address - evidence->block_address < evidence->block_size)
        evidence->dangling = variable->name;
}

// These hold their own address or a count of buckets from the start, in libstdc++.
static bool is_unconstructed(const struct site *site, const struct variable *variable)
{
    struct value value = value_of_variable(&site->machine, variable);
    uint8_t bytes[CONTAINER_BYTES_MAX];
    uint64_t size = value_size(&value);
    bool is_never_zero =
        text_among(type_qualified_name(value.type), "std::map std::multimap std::set std::multiset std::unordered_map "
                                                    "std::unordered_set std::__cxx11::list std::__cxx11::basic_string");
    if (!is_never_zero || !size || size > sizeof bytes || !value_read(site->machine.target, &value, bytes, size))
        return false;
    for (uint64_t i = 0; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

void examine_lifetimes(struct examination *examination)
{
    struct report *report = examination->report;
    const char *line = report_culprit_text(report);
    bool has_history = records_process(examination->target).heap;
    struct site site;
    if (!line || !site_open(examination, report->culprit_index, &site) ||
        (site.place->language != LANGUAGE_CXX && !has_history))
        return;
    struct variables variables = variables_choose(&site, line);
    FOR_EACH (variable, &variables) {
        if (has_history && text_word(line, variable->name) && is_set(report, variable))
            dangling_check(&site, variable);
        bool is_global = !place_variable(site.place, variable->name);
        if (is_global && is_unconstructed(&site, variable))
            report->evidence.unconstructed = variable->name;
    }
}
