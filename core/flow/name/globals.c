#include "core/flow/name/globals.h"

#include "core/debuginfo/formula.h"
#include "core/debuginfo/names.h"
#include "core/runtime/glibc/thread_storage.h"

#include <string.h>

enum { THREAD_BLOCK_BYTES_MAX = 1 << 24 };

// With its start as the target numbers it.
static struct symbol symbol_holding(struct examination *examination, uint64_t address)
{
    uint64_t thread_pointer = examination->target->threads.items[0].thread_pointer;
    bool may_be_thread_local =
        (THREAD_BLOCKS_LIE_BELOW ? thread_pointer - address : address - thread_pointer) < THREAD_BLOCK_BYTES_MAX;
    FOR_EACH (entry, &examination->space->images) {
        const struct image *image = *entry;
        if (!may_be_thread_local || !image->module->dwarf)
            continue;
        uint64_t block = glibc_thread_block(examination->space, image, thread_pointer);
        if (!block || address - block >= image->thread_block_size)
            continue;
        struct symbol symbol = module_variable_at(image->module, address - block, true);
        symbol.start += block;
        return symbol;
    }
    return space_variable_at(examination->space, address);
}

const struct variable *global_at(const struct scope *scope, uint64_t address, uint64_t *start)
{
    struct activation *activation = scope->activation;
    const struct image *image = activation->graph->image;
    struct symbol symbol = address < PAGE_BYTES ? (struct symbol){0} : symbol_holding(activation->examination, address);
    if (!symbol.name)
        return NULL;
    const char *name = name_from_symbol(activation->arena, symbol.name), *scope_end = strrchr(name, ':');
    const char *own_name = scope_end ? scope_end + 1 : name;
    const struct variable *variable = place_global(scope->place, own_name);
    if (!variable || place_variable(scope->place, own_name))
        return NULL;
    struct formulas formulas = variable_formulas(activation->arena, variable, activation->graph->function, 0);
    bool is_other_units = formulas.count && formulas.items[0].base == BASE_IMAGE &&
                          formulas.items[0].offset + image->bias != symbol.start &&
                          !module_exports(image->module, symbol.name);
    *start = symbol.start;
    return is_other_units ? NULL : variable;
}

void global_descend(const struct descent *descent)
{
    struct linear offset = *descent->address;
    uint64_t start;
    const struct variable *variable = global_at(descent->scope, (uint64_t)offset.constant, &start);
    if (!variable)
        return;
    offset.constant -= (int64_t)start;
    struct path root = {STEP_VARIABLE, .name = variable->name, .type = variable_declared_type(variable),
                        .variable = variable, .standing = STANDING_FIRM};
    descend_into(descent, path_extend(descent->scope->activation->arena, NULL, root), offset);
}
