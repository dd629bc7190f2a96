#include "core/debuginfo/formula.h"

#include "core/debuginfo/evaluation.h"
#include "core/debuginfo/pushed_arguments.h"
#include "core/debuginfo/variable_entry.h"

enum { NESTING_MAX = 64, LIST_ENTRIES_MAX = 8, STORED_VARIABLES_MAX = 4096 };

struct expression {
    Dwarf_Attribute *attribute;
    Dwarf_Op *operations;
    size_t count;
};

static bool register_base_read(const Dwarf_Op *operation, struct formula *formula)
{
    bool is_offset = operation->atom >= DW_OP_breg0 && operation->atom <= DW_OP_breg31;
    formula->base = BASE_REGISTER;
    formula->register_number = is_offset ? operation->atom - DW_OP_breg0 : operation_register(operation);
    formula->offset = is_offset ? operation->number : 0;
    formula->is_address = is_offset;
    return formula->register_number >= 0 && formula->register_number < REGISTER_PC;
}

static bool frame_base_read(const struct place *function, uint64_t address, struct formula *formula)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations;
    size_t count;
    if (!dwarf_attr(function->scopes->dies.items, DW_AT_frame_base, &attribute) ||
        dwarf_getlocation_addr(&attribute, address, &operations, &count, 1) <= 0 || count != 1)
        return false;
    formula->base = BASE_FRAME;
    if (operations->atom != DW_OP_call_frame_cfa && !register_base_read(operations, formula))
        return false;
    if (operation_register(operations) == REGISTER_SP)
        formula->offset += pushed_arguments_size(function, address);
    return true;
}

static bool entry_register_read(const struct expression *expression, struct formula *formula)
{
    Dwarf_Attribute inner;
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_getlocation_attr(expression->attribute, expression->operations, &inner) != 0 ||
        dwarf_getlocation(&inner, &operations, &count) != 0 || count != 1 || !register_base_read(operations, formula) ||
        formula->is_address)
        return false;
    formula->base = BASE_ENTRY_REGISTER;
    formula->is_address = true;
    return true;
}

static bool constant_read(const Dwarf_Op *operation, uint64_t *number)
{
    bool is_literal = operation->atom >= DW_OP_lit0 && operation->atom <= DW_OP_lit31;
    *number = is_literal ? (uint64_t)operation->atom - DW_OP_lit0 : operation->number;
    return is_literal || (operation->atom >= DW_OP_const1u && operation->atom <= DW_OP_consts);
}

static bool base_read(const struct expression *expression, const struct place *function, uint64_t address,
                      struct formula *formula)
{
    const Dwarf_Op *first = expression->operations;
    Dwarf_Attribute indexed;
    switch (first->atom) {
    case DW_OP_fbreg:
        if (!frame_base_read(function, address, formula))
            return false;
        formula->offset += first->number;
        formula->is_address = true;
        return true;
    case DW_OP_addr:
        *formula = (struct formula){.base = BASE_IMAGE, .offset = first->number, .is_address = true};
        return true;
    case DW_OP_addrx:
    case DW_OP_GNU_addr_index:
        *formula = (struct formula){.base = BASE_IMAGE, .is_address = true};
        return dwarf_getlocation_attr(expression->attribute, first, &indexed) == 0 &&
               dwarf_formaddr(&indexed, &formula->offset) == 0;
    case DW_OP_entry_value:
    case DW_OP_GNU_entry_value:
        return entry_register_read(expression, formula);
    default:
        formula->is_address = true;
        if (first->atom == DW_OP_breg0 + REGISTER_SP && dwarf_hasform(expression->attribute, DW_FORM_exprloc) &&
            function && arguments_may_be_pushed(function, address))
            return false;
        return constant_read(first, &formula->offset) || register_base_read(first, formula);
    }
}

static bool formula_read(const struct expression *expression, const struct place *function, uint64_t address,
                         struct formula *formula)
{
    *formula = (struct formula){0};
    if (!expression->count || !base_read(expression, function, address, formula))
        return false;
    for (size_t i = 1; i < expression->count; i++) {
        const Dwarf_Op *operation = &expression->operations[i];
        if (operation->atom == DW_OP_plus_uconst)
            *(formula->is_indirect ? &formula->second_offset : &formula->offset) += operation->number;
        else if (operation->atom == DW_OP_deref && !formula->is_indirect)
            formula->is_indirect = true;
        else if (operation->atom == DW_OP_stack_value)
            formula->is_address = false;
        else
            return false;
    }
    return true;
}

static struct formulas pieces_read(struct arena *arena, struct expression whole, const struct place *function,
                                   uint64_t address)
{
    struct formulas formulas = {0};
    struct formula formula;
    uint64_t offset = 0;
    for (size_t start = 0, end = 0; end < whole.count && whole.operations[end].atom != DW_OP_bit_piece; end++) {
        if (whole.operations[end].atom != DW_OP_piece)
            continue;
        struct expression piece = {whole.attribute, whole.operations + start, end - start};
        if (formula_read(&piece, function, address, &formula)) {
            formula.piece_offset = offset;
            formula.piece_size = whole.operations[end].number;
            VECTOR_PUSH(arena, &formulas, formula);
        }
        offset += whole.operations[end].number;
        start = end + 1;
    }
    if (formula_read(&whole, function, address, &formula))
        VECTOR_PUSH(arena, &formulas, formula);
    return formulas;
}

struct formulas variable_formulas(struct arena *arena, const struct variable *variable, const struct place *function,
                                  uint64_t address)
{
    Dwarf_Die *die = &variable->entry->die;
    Dwarf_Attribute attribute;
    struct expression whole = {.attribute = &attribute};
    struct formulas formulas = {0};
    Dwarf_Word number;
    if (dwarf_attr_integrate(die, DW_AT_location, &attribute)) {
        if (dwarf_getlocation_addr(&attribute, address, &whole.operations, &whole.count, 1) > 0)
            formulas = pieces_read(arena, whole, function, address);
    } else if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_const_value, &attribute), &number) == 0) {
        VECTOR_PUSH(arena, &formulas, {.offset = number});
    }
    return formulas;
}

static void stored_variable_add(struct arena *arena, const struct place *function, Dwarf_Die *die,
                                struct stored_variables *found)
{
    Dwarf_Attribute attribute;
    struct expression whole = {.attribute = dwarf_attr(die, DW_AT_location, &attribute)};
    Dwarf_Addr base, start, end;
    ptrdiff_t next = 0;
    for (int i = 0; whole.attribute && i < LIST_ENTRIES_MAX; i++) {
        next = dwarf_getlocations(&attribute, next, &base, &start, &end, &whole.operations, &whole.count);
        struct formula formula;
        if (next <= 0)
            return;
        if (!formula_read(&whole, function, start, &formula) || !formula.is_address || formula.is_indirect)
            continue;
        bool is_by_frame_register = formula.base == BASE_REGISTER &&
                                    (formula.register_number == REGISTER_SP || formula.register_number == REGISTER_FP);
        if (formula.base == BASE_FRAME || is_by_frame_register) {
            VECTOR_PUSH(arena, found, {formula, die_type(function->scopes->module, die)});
            return;
        }
    }
}

static void scope_search(struct arena *arena, const struct place *function, Dwarf_Die *scope,
                         struct stored_variables *found, int depth)
{
    FOR_EACH_CHILD (child, scope) {
        int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) && found->count < STORED_VARIABLES_MAX)
            stored_variable_add(arena, function, &child, found);
        else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) && depth < NESTING_MAX)
            scope_search(arena, function, &child, found, depth + 1);
    }
}

struct stored_variables function_stored_variables(struct arena *arena, const struct place *function)
{
    struct stored_variables found = {0};
    scope_search(arena, function, function->scopes->dies.items, &found, 0);
    return found;
}
