// One type as other units describe it.
#include "core/base/text.h"
#include "core/debuginfo/type_record.h"

enum { SEARCHED_BYTES_MAX = 4 << 20 };

const char *type_source_name(const struct type *type)
{
    if (type_name(type) || type_sort(type) != TYPE_STRUCT)
        return type_name(type);
    Dwarf_Die die = type->die, named;
    struct dies parents = die_parents(type->module, &die);
    const struct dies *siblings =
        parents.count ? die_children(type->module, &parents.items[parents.count - 1]) : &parents;
    FOR_EACH (sibling, siblings)
        if (dwarf_tag(sibling) == DW_TAG_typedef && die_reference(sibling, DW_AT_type, &named) &&
            named.addr == die.addr)
            return dwarf_diename(sibling);
    return NULL;
}

// `path` leads from a unit down to the class. A namespace may be opened several times.
static const struct type *class_find(struct module *module, Dwarf_Die *scope, Dwarf_Die *path, size_t length)
{
    const char *name = dwarf_diename(path);
    const struct type *found = NULL;
    const struct dies *children = die_children(module, scope);
    for (Dwarf_Die *child = children->items; name && !found && child < children->items + children->count; child++) {
        if ((!die_is_class(child) && dwarf_tag(child) != DW_TAG_namespace) || !text_equal(dwarf_diename(child), name))
            continue;
        found = length > 1 ? class_find(module, child, path + 1, length - 1) : type_from_die(module, child);
        found = type_is_declaration(found) ? NULL : found;
    }
    return found;
}

const struct type *type_in_unit_of(const struct place *function, const struct type *class)
{
    Dwarf_Die die = class->die, declaration = die_declaration(function->scopes->dies.items), unit;
    if (die_language(&die) != LANGUAGE_CXX || function->language != LANGUAGE_CXX ||
        !dwarf_diecu(&declaration, &unit, NULL, NULL))
        return NULL;
    SCOPED_ARENA(arena);
    struct dies parents = die_parents(class->module, &die), path = {0};
    for (size_t i = 1; i < parents.count; i++)
        VECTOR_PUSH(arena, &path, parents.items[i]);
    VECTOR_PUSH(arena, &path, die);
    return class_find(function->scopes->module, &unit, path.items, path.count);
}

const struct type *type_of_defined_global(struct module *module, const char *name)
{
    Dwarf_CU *last = NULL;
    Dwarf_Die unit;
    while (module->dwarf && dwarf_get_units(module->dwarf, last, &last, NULL, NULL, &unit, NULL) == 0 && unit.addr &&
           dwarf_dieoffset(&unit) < SEARCHED_BYTES_MAX) {
        FOR_EACH_CHILD (child, &unit) {
            if (dwarf_tag(&child) != DW_TAG_variable || !dwarf_hasattr(&child, DW_AT_location))
                continue;
            const char *linked = die_text(&child, DW_AT_linkage_name);
            if (text_equal(linked ? linked : die_text(&child, DW_AT_name), name) &&
                dwarf_hasattr_integrate(&child, DW_AT_external))
                return die_type(module, &child);
        }
    }
    return NULL;
}

bool types_share_unit(const struct type *left, const struct type *right)
{
    return left->die.cu == right->die.cu;
}
