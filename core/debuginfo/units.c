#include "core/debuginfo/units.h"

#include "core/base/path.h"
#include "core/debuginfo/unit_index.h"

enum { NESTING_MAX = 64 };

struct unit *unit_find(struct module *module, uint64_t address)
{
    Dwarf_Die die;
    if (!unit_index_find(module, address, &die))
        return NULL;
    void **slot = table_slot(module->arena, &module->units_by_offset, dwarf_dieoffset(&die));
    if (!*slot)
        *slot = arena_copy(module->arena, &(struct unit){.lines = die, .entries = die}, sizeof(struct unit));
    return *slot;
}

// Functions also lie inside namespaces, classes and other functions, none of which need hold their addresses.
static void functions_index(struct module *module, struct unit *unit, Dwarf_Die *die, bool is_c, int depth)
{
    int tag = dwarf_tag(die);
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; tag == DW_TAG_subprogram && (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        VECTOR_PUSH(module->arena, range_is_live(start, end) ? &unit->functions : &unit->discarded, {start, end, *die});
    if (depth > NESTING_MAX)
        return;
    if (depth == 0 || tag == DW_TAG_namespace) { // names and variables will be sought among these children too
        const struct dies *children = die_children(module, die);
        FOR_EACH (child, children)
            functions_index(module, unit, child, is_c, depth + 1);
    } else if ((tag == DW_TAG_subprogram && unit->is_indexed_whole) || tag == DW_TAG_lexical_block ||
               tag == DW_TAG_module || (!is_c && die_is_class(die))) {
        FOR_EACH_CHILD (child, die)
            functions_index(module, unit, &child, is_c, depth + 1);
    }
}

Dwarf_Die *unit_function_at(struct module *module, struct unit *unit, uint64_t address)
{
    if (!unit->is_indexed) {
        unit->is_indexed = true;
        uint8_t type = 0;
        Dwarf_Die split = {0};
        dwarf_cu_info(unit->lines.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
        if (type == DW_UT_skeleton && split.addr)
            unit->entries = split;
        else if (type == DW_UT_skeleton)
            module->problem = arena_printf(module->arena,
                                           "The .dwo files of %s are missing (older libdw reads no .dwp), so inlined "
                                           "calls and values are too.",
                                           path_name(module->path));
        unit->is_indexed_whole = die_language(&unit->entries) != LANGUAGE_C;
        functions_index(module, unit, &unit->entries, !unit->is_indexed_whole, 0);
    }
    FOR_EACH (function, &unit->functions)
        if (address >= function->start && address < function->end)
            return &function->die;
    if (unit->is_indexed_whole)
        return NULL;
    unit->is_indexed_whole = true;
    unit->functions = unit->discarded = (struct function_ranges){0};
    functions_index(module, unit, &unit->entries, true, 0);
    return unit_function_at(module, unit, address);
}
