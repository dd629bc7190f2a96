#include "core/debuginfo/places.h"

#include "core/base/buffer.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/lines.h"
#include "core/debuginfo/names.h"
#include "core/debuginfo/units.h"

#include <string.h>

enum { NESTING_MAX = 256, REFERENCES_MAX = 8 };

// For functions that have no linkage name: gcc omits it for static ones and lambdas.
static const char *qualified_name(struct module *module, Dwarf_Die *die, const char *name, int depth)
{
    struct arena *arena = module->arena;
    Dwarf_Die declaration = die_declaration(die);
    struct dies parents = die_parents(module, &declaration);
    struct buffer qualified = buffer_in(arena);
    FOR_EACH (parent, &parents) {
        int tag = dwarf_tag(parent);
        const char *part = die_text(parent, DW_AT_name);
        bool is_class = die_is_class(parent);
        if (is_class && (!part || text_starts(part, "._anon")) && text_starts(name, "operator()"))
            part = "{lambda}";
        // A function's body stands outside its namespace, and only its declaration inside.
        if (part && tag == DW_TAG_subprogram && depth < REFERENCES_MAX && dwarf_hasattr(parent, DW_AT_specification)) {
            buffer_cut(&qualified, 0);
            part = qualified_name(module, parent, part, depth + 1);
        }
        if (part && (is_class || tag == DW_TAG_namespace || tag == DW_TAG_subprogram))
            buffer_printf(&qualified, "%s::", part);
    }
    buffer_add(&qualified, name);
    return name_shorten(arena, qualified.text);
}

static const char *function_name(struct module *module, Dwarf_Die *die)
{
    const char *linkage = die_text(die, DW_AT_linkage_name), *name = die_text(die, DW_AT_name);
    if (!linkage)
        linkage = die_text(die, DW_AT_MIPS_linkage_name);
    if (text_starts(linkage, "_Z") || text_starts(linkage, "_R"))
        return name_from_symbol(module->arena, linkage);
    Dwarf_Die declaration = die_declaration(die);
    bool is_flat = die_language(&declaration) == LANGUAGE_C;
    return name && !is_flat ? qualified_name(module, die, name, 0) : name;
}

static const char *source_path(struct arena *arena, struct unit *unit, const char *path)
{
    const char *folder = die_text(&unit->lines, DW_AT_comp_dir);
    // libdw has already put a relative compilation directory in front of some names.
    if (!path || (folder && *folder != '/' && path_below(folder, path)))
        return path ? path_normalise(arena, path) : NULL;
    return path_join(arena, folder, path);
}

static bool scope_enter(Dwarf_Die *scope, uint64_t address, Dwarf_Die *inner, int depth)
{
    FOR_EACH_CHILD (child, scope) {
        int tag = dwarf_tag(&child);
        if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_lexical_block)
            continue;
        bool has_ranges = dwarf_hasattr(&child, DW_AT_low_pc) || dwarf_hasattr(&child, DW_AT_ranges);
        if (has_ranges ? dwarf_haspc(&child, address) > 0
                       : depth < NESTING_MAX && scope_enter(&child, address, inner, depth + 1)) {
            *inner = child;
            return true;
        }
    }
    return false;
}

// An implicit or defaulted one, or the variant that `delete` calls, which runs the written one and then frees.
static bool is_generated_destructor(Dwarf_Die *function)
{
    return text_starts(die_text(function, DW_AT_name), "~") &&
           (dwarf_hasattr_integrate(function, DW_AT_artificial) || die_number(function, DW_AT_defaulted, 0) ||
            text_ends(die_text(function, DW_AT_linkage_name), "D0Ev"));
}

// gcc may split a function, and inline the rest into the start again. That "call" has the place of the heading.
static bool is_own_rest(Dwarf_Die *call, const struct place *caller)
{
    Dwarf_Die callee = die_declaration(call), function = die_declaration(caller->scopes->dies.items);
    return callee.addr == function.addr && die_number(call, DW_AT_call_line, 0) == (uint64_t)caller->function_line &&
           die_number(call, DW_AT_call_column, 0) == die_number(call, DW_AT_decl_column, UINT64_MAX);
}

static struct places places_find(struct module *module, struct unit *unit, uint64_t address)
{
    struct arena *arena = module->arena;
    struct places outward = {0}, places = {0};
    Dwarf_Die *function = unit_function_at(module, unit, address), scope = function ? *function : unit->entries;
    struct place *place = VECTOR_PUSH(arena, &outward, {0});
    for (int depth = 0; function && depth < NESTING_MAX; depth++) {
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine && !is_own_rest(&scope, place)) {
            place->file =
                source_path(arena, unit, file_by_index(&unit->lines, die_number(&scope, DW_AT_call_file, UINT64_MAX)));
            place->line = (int)die_number(&scope, DW_AT_call_line, 0);
            place->column = (int)die_number(&scope, DW_AT_call_column, 0);
            place = VECTOR_PUSH(arena, &outward, {0});
        }
        if (!place->scopes) {
            place->scopes = ARENA_NEW(arena, struct scopes);
            place->scopes->module = module;
            Dwarf_Die declaration = die_declaration(&scope);
            place->language = die_language(&declaration);
            place->function = function_name(module, &scope);
            place->function_line = (int)die_number(&scope, DW_AT_decl_line, 0);
            place->is_generated_destructor = is_generated_destructor(&scope);
        }
        if (!scope_enter(VECTOR_PUSH(arena, &place->scopes->dies, scope), address, &scope, 0))
            break;
    }
    place->file = source_path(arena, unit, line_find(module, unit, address, place));
    while (outward.count)
        VECTOR_PUSH(arena, &places, outward.items[--outward.count]);
    return places;
}

const struct places *module_places(struct module *module, uint64_t address)
{
    void **slot = table_slot(module->arena, &module->places_by_address, address);
    if (!*slot) {
        struct places *places = *slot = ARENA_NEW(module->arena, struct places);
        struct unit *unit = module_dwarf(module) ? unit_find(module, address) : NULL;
        if (unit)
            *places = places_find(module, unit, address);
    }
    return *slot;
}

const struct place *module_function_place(struct module *module, uint64_t address)
{
    const struct places *places = module_places(module, address);
    const struct place *function = places->count ? &places->items[places->count - 1] : NULL;
    return function && function->scopes ? function : NULL;
}

bool places_share_call(const struct place *left, const struct place *right)
{
    return left && right && left->scopes && right->scopes &&
           left->scopes->dies.items[0].addr == right->scopes->dies.items[0].addr;
}

struct code_ranges place_ranges(struct arena *arena, const struct place *function, uint64_t bias)
{
    struct code_ranges ranges = {0};
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(function->scopes->dies.items, next, &base, &start, &end)) > 0;)
        VECTOR_PUSH(arena, &ranges, {start + bias, end + bias});
    return ranges;
}

bool place_may_be_optimised(const struct place *function)
{
    Dwarf_Die unit, *die = function->scopes ? function->scopes->dies.items : NULL;
    const char *producer = die && dwarf_diecu(die, &unit, NULL, NULL) ? die_text(&unit, DW_AT_producer) : NULL;
    if (!producer)
        return true;
    if (!text_starts(producer, "GNU "))
        return dwarf_hasattr(die, DW_AT_call_all_calls) || dwarf_hasattr(die, DW_AT_GNU_all_call_sites);
    const char *level = NULL;
    for (const char *option = producer; (option = strstr(option, " -O")); option++)
        level = option + strlen(" -O");
    // With -gno-record-gcc-switches, there are no options at all.
    return level ? *level != '0' : !text_contains(producer, " -g");
}

bool place_is_declared_noreturn(const struct place *function)
{
    return dwarf_hasattr_integrate(function->scopes->dies.items, DW_AT_noreturn);
}

bool place_is_variadic(const struct place *function)
{
    Dwarf_Die declaration = die_declaration(function->scopes->dies.items);
    FOR_EACH_CHILD (child, &declaration)
        if (dwarf_tag(&child) == DW_TAG_unspecified_parameters)
            return true;
    return false;
}
