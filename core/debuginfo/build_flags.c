#include "core/debuginfo/build_flags.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/type_record.h"

#include <string.h>

enum { IMPORTS_MAX = 2 };

struct macro_search {
    struct arena *arena;
    Dwarf *dwarf;
    struct strings *flags;
    int imports;
};

// Those of the compiler and the command line have line 0, and come first. Only the compiler's start with two
// underscores.
static int macro_add(Dwarf_Macro *macro, void *argument)
{
    struct macro_search *search = argument;
    unsigned code = 0;
    Dwarf_Word line = 1;
    const char *text = NULL;
    if (dwarf_macro_opcode(macro, &code) != 0 || dwarf_macro_param1(macro, &line) != 0)
        return DWARF_CB_ABORT;
    if (code == DW_MACRO_import && search->imports++ < IMPORTS_MAX)
        dwarf_getmacros_off(search->dwarf, line, macro_add, search, DWARF_GETMACROS_START);
    if (code != DW_MACRO_define && code != DW_MACRO_define_strp && code != DW_MACRO_define_strx)
        return code == DW_MACRO_import || !line ? DWARF_CB_OK : DWARF_CB_ABORT;
    if (line || dwarf_macro_param2(macro, NULL, &text) != 0 || !text)
        return DWARF_CB_ABORT;
    size_t length = strcspn(text, " ");
    const char *value = text[length] && !text_equal(text + length, " 1") ? text + length + 1 : NULL;
    if (!text_starts(text, "__"))
        strings_add_once(
            search->arena, search->flags,
            arena_printf(search->arena, "-D%.*s%s%s", (int)length, text, value ? "=" : "", value ? value : ""));
    return DWARF_CB_OK;
}

static struct unit_build entry_build(struct arena *arena, struct module *module, Dwarf_Die entry)
{
    struct unit_build build = {.module = path_name(module->path)};
    Dwarf_Die unit;
    if (!dwarf_diecu(&entry, &unit, NULL, NULL))
        return build;
    const char *source = die_text(&unit, DW_AT_name), *producer = die_text(&unit, DW_AT_producer);
    build.source = source ? path_name(source) : NULL;
    struct strings words = strings_split(arena, producer ? producer : "", ' ');
    FOR_EACH (word, &words) {
        if (text_equal(*word, "-D") && word + 1 < words.items + words.count)
            strings_add_once(arena, &build.flags, arena_printf(arena, "-D%s", word[1]));
        else if (**word == '-')
            strings_add_once(arena, &build.flags, *word);
    }
    dwarf_getmacros(&unit, macro_add, &(struct macro_search){arena, module->dwarf, &build.flags, 0},
                    DWARF_GETMACROS_START);
    return build;
}

// With link-time optimisation, the original unit is the declaration's.
struct unit_build function_build(struct arena *arena, const struct place *function)
{
    return entry_build(arena, function->scopes->module, die_declaration(function->scopes->dies.items));
}

struct unit_build type_build(struct arena *arena, const struct type *type)
{
    return entry_build(arena, type->module, type->die);
}
