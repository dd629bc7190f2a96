#include "core/debuginfo/variable.h"

#include "core/base/text.h"
#include "core/debuginfo/evaluation.h"
#include "core/debuginfo/type_record.h"
#include "core/debuginfo/variable_entry.h"

enum { VARIABLES_MAX = 10000, NESTING_MAX = 12 };

static struct variable variable_from_die(struct module *module, Dwarf_Die *die)
{
    const char *name = die_text(die, DW_AT_name), *in_cython = text_after(name, "__pyx_v_");
    return (struct variable){
        .name = in_cython ? in_cython : name,
        .line = (int)die_number(die, DW_AT_decl_line, 0),
        .is_argument = dwarf_tag(die) == DW_TAG_formal_parameter,
        .is_artificial = dwarf_hasattr_integrate(die, DW_AT_artificial),
        .is_declaration = dwarf_hasattr(die, DW_AT_declaration),
        .entry = arena_copy(module->arena, &(struct variable_entry){module, *die}, sizeof(struct variable_entry)),
    };
}

static bool has_name_since(const struct variables *variables, size_t first, const char *name)
{
    for (size_t i = first; i < variables->count; i++)
        if (text_equal(variables->items[i].name, name))
            return true;
    return false;
}

static bool die_is_named_variable(Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    return (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) && die_text(die, DW_AT_name);
}

// What has been optimised away entirely is left only in the scope's abstract instance.
static void scope_variables_add(struct module *module, Dwarf_Die *scope, struct variables *variables)
{
    size_t first = variables->count;
    FOR_EACH_CHILD (child, scope)
        if (die_is_named_variable(&child) && variables->count < VARIABLES_MAX)
            VECTOR_PUSH(module->arena, variables, variable_from_die(module, &child));
    Dwarf_Attribute link;
    Dwarf_Die abstract;
    if (!dwarf_formref_die(dwarf_attr(scope, DW_AT_abstract_origin, &link), &abstract))
        return;
    FOR_EACH_CHILD (child, &abstract)
        if (die_is_named_variable(&child) && variables->count < VARIABLES_MAX &&
            !has_name_since(variables, first, die_text(&child, DW_AT_name)))
            VECTOR_PUSH(module->arena, variables, variable_from_die(module, &child));
}

const struct variables *place_variables(const struct place *place)
{
    struct scopes *scopes = place->scopes;
    if (!scopes->variables) {
        scopes->variables = ARENA_NEW(scopes->module->arena, struct variables);
        FOR_EACH (scope, &scopes->dies)
            scope_variables_add(scopes->module, scope, scopes->variables);
    }
    return scopes->variables;
}

const struct variable *place_variable(const struct place *place, const char *name)
{
    const struct variables *variables = place_variables(place);
    const struct variable *found = NULL;
    FOR_EACH (variable, variables) {
        // A parameter pack's members share one name, which then means the first.
        bool is_same_pack = found && found->is_argument && variable->is_argument;
        if (text_equal(variable->name, name) && (variable->is_argument || variable->line <= place->line) &&
            !is_same_pack)
            found = variable;
    }
    return found;
}

struct global_search {
    struct module *module;
    const char *name;
    Dwarf_Die found;
    int declarations, definitions;
};

static void globals_search(struct global_search *search, Dwarf_Die *parent, int depth)
{
    const struct dies *children = die_children(search->module, parent);
    FOR_EACH (child, children) {
        int tag = dwarf_tag(child);
        if (tag == DW_TAG_namespace && depth < NESTING_MAX)
            globals_search(search, child, depth + 1);
        if (tag != DW_TAG_variable || !text_equal(die_text(child, DW_AT_name), search->name))
            continue;
        bool is_definition = dwarf_hasattr(child, DW_AT_location);
        if (is_definition || !search->definitions)
            search->found = *child;
        search->definitions += is_definition;
        search->declarations += !is_definition;
    }
}

static bool enum_has_constant(Dwarf_Die *type, const char *name)
{
    FOR_EACH_CHILD (constant, type)
        if (text_equal(dwarf_diename(&constant), name))
            return true;
    return false;
}

static bool is_local_constant(const struct scopes *scopes, const char *name)
{
    FOR_EACH (scope, &scopes->dies)
        FOR_EACH_CHILD (child, scope)
            if (dwarf_tag(&child) == DW_TAG_enumeration_type && enum_has_constant(&child, name))
                return true;
    return false;
}

const struct variable *place_global(const struct place *place, const char *name)
{
    if (is_local_constant(place->scopes, name))
        return NULL;
    struct global_search search = {.module = place->scopes->module, .name = name};
    // With link-time optimisation, declarations stay in the function's original unit.
    Dwarf_Die *function = place->scopes->dies.items, declaration = die_declaration(function), unit, original_unit;
    if (!dwarf_diecu(function, &unit, NULL, NULL) || !dwarf_diecu(&declaration, &original_unit, NULL, NULL))
        return NULL;
    globals_search(&search, &unit, 0);
    if (!search.declarations && !search.definitions && original_unit.addr != unit.addr)
        globals_search(&search, &original_unit, 0);
    if (search.definitions ? search.definitions != 1 : search.declarations != 1)
        return NULL;
    struct variable variable = variable_from_die(search.module, &search.found);
    return arena_copy(search.module->arena, &variable, sizeof variable);
}

const char *global_qualified_name(struct arena *arena, const struct variable *global)
{
    Dwarf_Die declaration = die_declaration(&global->entry->die);
    struct dies parents = die_parents(global->entry->module, &declaration);
    struct buffer name = buffer_in(arena);
    FOR_EACH (parent, &parents)
        if ((dwarf_tag(parent) == DW_TAG_namespace || die_is_class(parent)) && dwarf_diename(parent))
            buffer_printf(&name, "%s::", dwarf_diename(parent));
    buffer_add(&name, global->name);
    return name.text;
}

// On aarch64, gcc gives a thread-local variable no location. The symbol of an external one is sure to be its own.
static struct location thread_symbol_location(const struct machine *machine, Dwarf_Die *die)
{
    const char *linked = die_text(die, DW_AT_linkage_name), *name = linked ? linked : die_text(die, DW_AT_name);
    const struct image *image = machine->image;
    if (!name || !machine->thread_block_find || !image->thread_block_size || dwarf_hasattr(die, DW_AT_declaration) ||
        !dwarf_hasattr_integrate(die, DW_AT_external))
        return LOCATION_NONE;
    uint64_t offset = module_symbol_address(image->module, name, false);
    uint64_t block = machine->thread_block_find(machine->space, image, machine->thread_pointer);
    bool is_found = block && text_equal(module_variable_at(image->module, offset, true).name, name) &&
                    !space_may_replace_thread_variable(machine->space, image, offset);
    return is_found ? location_at(block + offset) : LOCATION_NONE;
}

// gcc places an over-aligned local for good at the register that it first had its address in.
static bool is_placed_by_scratch_register(Dwarf_Die *die, Dwarf_Attribute *location)
{
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_tag(die) != DW_TAG_variable || dwarf_getlocation(location, &operations, &count) != 0 || count != 1)
        return false;
    int number = operations->atom - DW_OP_breg0;
    return number >= 0 && number < REGISTER_PC && number != REGISTER_SP && !(REGISTERS_CALLEE_SAVED >> number & 1) &&
           dwarf_hasattr_integrate(die, DW_AT_alignment);
}

static struct location die_location(const struct machine *machine, Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Block block;
    Dwarf_Word number;
    if (dwarf_attr_integrate(die, DW_AT_location, &attribute))
        return is_placed_by_scratch_register(die, &attribute) ? LOCATION_NONE : location_evaluate(machine, &attribute);
    if (!dwarf_attr_integrate(die, DW_AT_const_value, &attribute))
        return thread_symbol_location(machine, die);
    if (dwarf_formudata(&attribute, &number) == 0)
        return location_of_number(number);
    return dwarf_formblock(&attribute, &block) == 0 ? location_of_bytes(block.data, block.length) : LOCATION_NONE;
}

struct location variable_location(const struct machine *machine, const struct variable *variable)
{
    return die_location(machine, &variable->entry->die);
}

bool variable_has_fixed_location(const struct variable *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Block expression;
    return dwarf_formblock(dwarf_attr_integrate(&variable->entry->die, DW_AT_location, &attribute), &expression) == 0;
}

bool variable_is_static(const struct variable *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations;
    size_t count;
    if (!variable_has_fixed_location(variable) ||
        dwarf_getlocation(dwarf_attr_integrate(&variable->entry->die, DW_AT_location, &attribute), &operations,
                          &count) != 0 ||
        !count)
        return false;
    uint8_t last = operations[count - 1].atom;
    return last == DW_OP_addr || last == DW_OP_addrx || last == DW_OP_GNU_addr_index ||
           last == DW_OP_form_tls_address || last == DW_OP_GNU_push_tls_address;
}

// A bound is an expression, or refers to a variable of the compiler's own.
static bool bound_evaluate(const struct machine *machine, Dwarf_Die *subrange, unsigned name, uint64_t *bound)
{
    Dwarf_Attribute attribute;
    Dwarf_Die holder;
    struct number number;
    if (!dwarf_attr(subrange, name, &attribute))
        return false;
    if (dwarf_formref_die(&attribute, &holder)) {
        struct location location = die_location(machine, &holder);
        return location_read(machine->target, &location, bound, sizeof *bound);
    }
    if (!number_evaluate(machine, &attribute, &number))
        return false;
    *bound = (uint64_t)number.bits;
    return true;
}

const struct type *variable_declared_type(const struct variable *variable)
{
    return die_type(variable->entry->module, &variable->entry->die);
}

const struct type *variable_type(const struct machine *machine, const struct variable *variable)
{
    const struct type *type = variable_declared_type(variable);
    Dwarf_Die subrange;
    uint64_t bound;
    if (type_sort(type) != TYPE_ARRAY || type->has_length || !array_dimension(type, 0, &subrange) ||
        die_language(&subrange) == LANGUAGE_OTHER)
        return type;
    if (bound_evaluate(machine, &subrange, DW_AT_count, &bound))
        return type_with_length(type, bound);
    return bound_evaluate(machine, &subrange, DW_AT_upper_bound, &bound) ? type_with_length(type, bound + 1) : type;
}

bool variable_has_location(const struct variable *variable)
{
    return dwarf_hasattr(&variable->entry->die, DW_AT_location);
}

bool variable_is_external(const struct variable *variable)
{
    return dwarf_hasattr_integrate(&variable->entry->die, DW_AT_external);
}
