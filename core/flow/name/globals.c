#include "core/flow/name/globals.h"

#include "core/debuginfo/homes.h"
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
        if (!image->module->dwarf)
            continue;
        uint64_t block = may_be_thread_local ? glibc_thread_block(examination->space, image, thread_pointer) : 0;
        bool is_thread_local = block && address - block < image->thread_block_size;
        uint64_t start = is_thread_local ? block : image->bias;
        struct symbol symbol = module_variable_at(image->module, address - start, is_thread_local);
        symbol.start += start;
        if (symbol.name)
            return symbol;
    }
    return (struct symbol){0};
}

void global_descend(const struct descent *descent)
{
    struct activation *activation = descent->scope->activation;
    uint64_t address = (uint64_t)descent->address->constant;
    if (address < PAGE_BYTES)
        return;
    struct symbol symbol = symbol_holding(activation->examination, address);
    if (!symbol.name)
        return;
    const char *name = name_from_symbol(activation->arena, symbol.name), *scope_end = strrchr(name, ':');
    const char *own_name = scope_end ? scope_end + 1 : name;
    const struct variable *variable = place_global(descent->scope->place, own_name);
    if (!variable || place_variable(descent->scope->place, own_name))
        return;
    // Another unit may have a static variable of the same name.
    struct homes homes = variable_homes(activation->arena, variable, activation->graph->function, 0);
    if (homes.count && homes.items[0].base == BASE_IMAGE &&
        !module_exports(activation->graph->image->module, symbol.name) &&
        homes.items[0].offset + activation->graph->image->bias != symbol.start)
        return;
    struct linear offset = *descent->address;
    offset.constant = (int64_t)(address - symbol.start);
    struct path root = {STEP_VARIABLE, .name = own_name, .type = variable_declared_type(variable), .variable = variable,
                        .standing = STANDING_FIRM};
    descend_into(descent, path_extend(activation->arena, NULL, root), offset);
}
