#include "core/base/text.h"
#include "core/flow/name/line_uses.h"
#include "core/observe/heap/heap.h"
#include "core/runtime/shim/records.h"
#include "core/value/printer.h"

static bool is_set(const struct report *report, const struct variable *variable)
{
    FOR_EACH (value, &report->values)
        if (text_equal(value->name, variable->name))
            return value->state == STATE_KNOWN || value->state == STATE_MASKED;
    return variable_is_static(variable);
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
    struct observations *seen = &site->examination->report->seen;
    uint64_t address = variable_destination(site, variable);
    // A value that is plainly at fault for another reason leaves a stale pointer beside it innocent.
    bool is_explained = seen->instruction.division != DIVISION_UNKNOWN ||
                        (seen->value.flaw != FLAW_UNKNOWN && seen->value.flaw != FLAW_WILD);
    if (!seen->block.where && !is_explained)
        heap_freed_block_report(site->examination, address, BLOCK_HOLDS_DANGLING);
    if (seen->block.is_freed && !seen->block.dangling && address - seen->block.address < seen->block.size)
        seen->block.dangling = variable->name;
}

void examine_lifetimes(struct examination *examination)
{
    struct report *report = examination->report;
    bool has_history = records_process(examination->target).heap;
    struct site site;
    if ((!has_history && report->seen.calls.stage != STAGE_BEFORE_MAIN) ||
        !site_open(examination, report->culprit_index, &site))
        return;
    struct variables variables = line_used_variables(&site);
    FOR_EACH (variable, &variables) {
        if (has_history && is_set(report, variable))
            dangling_check(&site, variable);
        struct value value = value_of_variable(&site.machine, variable);
        if (variable_is_static(variable) && value_is_blank(examination->target, &value))
            report->seen.blank_global = (struct seen_blank_global){report->witness, variable->name};
    }
}
