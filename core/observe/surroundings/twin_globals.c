#include "core/observe/surroundings/twin_globals.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/linkage.h"
#include "core/debuginfo/names.h"
#include "core/debuginfo/variable.h"
#include "core/flow/name/chain.h"
#include "core/observe/surroundings/likeness.h"

enum { DATA_MAPPINGS_MAX = 6 };

// A module's data lies in the mappings after its code, the last of which has no file.
static const struct image *image_holding(struct space *space, uint64_t address)
{
    const struct mapping *first = space->target->mappings.items, *mapping = target_mapping(space->target, address);
    for (int i = 0; mapping && !mapping->executable && mapping > first && i < DATA_MAPPINGS_MAX; i++)
        mapping--;
    const struct image *image = mapping ? space_image_at(space, mapping->start) : NULL;
    return image && address - image->bias < image->module->memory_end ? image : NULL;
}

static struct images loaded_images(struct examination *examination, bool shown_only)
{
    const struct line_policy *policy = &examination->policy;
    struct images images = {0};
    FOR_EACH (mapping, &examination->target->mappings) {
        bool is_wanted = mapping->executable && text_starts(mapping->path, "/") &&
                         (!shown_only || policy->wants_lines(policy->context, mapping->path));
        struct image *image = is_wanted ? space_image_at(examination->space, mapping->start) : NULL;
        if (image && (!images.count || images.items[images.count - 1]->module != image->module))
            VECTOR_PUSH(examination->arena, &images, image);
    }
    return images;
}

static bool twin_record(struct examination *examination, enum duplicate_sort sort, const char *symbol,
                        const struct image *used, const struct image *other)
{
    examination->report->seen.duplicate =
        (struct seen_duplicate){examination->report->witness, sort, name_from_symbol(examination->arena, symbol),
                                path_name(used->module->path), .other_module = path_name(other->module->path)};
    return true;
}

// Private variables of unrelated modules may share a name, unless their code is the same too.
static bool is_meant_to_be_one(const struct activation *user, const char *symbol, const struct image *other)
{
    if (text_starts(symbol, "_Z") && !text_starts(symbol, "_ZL") && !text_starts(symbol, "_ZZL") &&
        !text_contains(symbol, "_GLOBAL__N_"))
        return true;
    const struct variable *variable = user->graph->function ? place_global(user->graph->function, symbol) : NULL;
    const struct symbol *function =
        module_function_at(user->graph->image->module, user->graph->entry - user->graph->image->bias);
    uint64_t twin = function ? module_symbol_address(other->module, function->name, false) : 0;
    return (variable && variable_is_external(variable)) ||
           (twin && functions_are_alike(user->examination, user->graph->entry, other->bias + twin));
}

static bool bad_global_find(struct examination *examination, const struct link *end, uint64_t word)
{
    const struct image *holder = image_holding(examination->space, word), *user = end->activation->graph->image;
    struct symbol global = holder ? module_variable_at(holder->module, word - holder->bias, false) : (struct symbol){0};
    if (!global.name)
        return false;
    if (user->module != holder->module) {
        struct definition own = module_definition(user->module, global.name, true);
        return own.start && !own.is_copy && own.size != global.size &&
               twin_record(examination, DUPLICATE_GLOBAL, global.name, holder, user);
    }
    struct images images = end->value || module_definition(holder->module, global.name, true).is_copy
                               ? (struct images){0}
                               : loaded_images(examination, true);
    FOR_EACH (image, &images) {
        struct definition twin = (*image)->module == holder->module
                                     ? (struct definition){0}
                                     : module_definition((*image)->module, global.name, false);
        uint64_t value = 0, offset = word - holder->bias - global.start;
        // One that gives way to ours is not in use, whatever it was made with.
        bool is_in_use =
            twin.start && space_variable_address(examination->space, *image, twin.start) == (*image)->bias + twin.start;
        if (is_in_use && !twin.is_function && twin.size == global.size &&
            is_meant_to_be_one(end->activation, global.name, *image) &&
            target_read(examination->target, (*image)->bias + twin.start + offset, &value, end->size) && value)
            return twin_record(examination, DUPLICATE_COPY, global.name, holder, *image);
    }
    return false;
}

static bool destroyed_twin_find(struct examination *examination, uint64_t object)
{
    const struct image *holder = image_holding(examination->space, object);
    const char *symbol = holder ? module_exported_variable_at(holder->module, object - holder->bias) : NULL;
    struct images images = symbol ? loaded_images(examination, false) : (struct images){0};
    const struct image *first = NULL;
    FOR_EACH (image, &images) {
        struct definition definition = module_definition((*image)->module, symbol, true);
        // A guard sees to it that an inline variable is constructed once.
        bool is_shared = definition.start && !definition.is_weak && !definition.is_copy &&
                         space_variable_address(examination->space, *image, definition.start) == object;
        if (is_shared && first)
            return twin_record(examination, DUPLICATE_DESTROYED, symbol, first, *image);
        first = is_shared ? *image : first;
    }
    return false;
}

// The destructor may have left no frame. libc still has its entry in hand, or the list and the index of that.
static bool exit_entries_search(struct examination *examination, const struct registers *registers)
{
    enum { ENTRY_SIZE = 32, ENTRY_OBJECT = 16, LIST_INDEX = 8, LIST_ENTRIES = 16, ENTRIES_PER_LIST = 32 };
    struct target *target = examination->target;
    for (int number = 0; number < REGISTER_PC; number++) {
        if (!(REGISTERS_CALLEE_SAVED >> number & 1) || !register_is_known(registers, number))
            continue;
        uint64_t held = registers->values[number], index = target_word(target, held + LIST_INDEX);
        uint64_t entries[] = {held, index < ENTRIES_PER_LIST ? held + LIST_ENTRIES + index * ENTRY_SIZE : 0};
        // libc marks an entry as free before it runs it.
        for (size_t i = 0; i < COUNT_OF(entries); i++)
            if (!target_word(target, entries[i]) &&
                destroyed_twin_find(examination, target_word(target, entries[i] + ENTRY_OBJECT)))
                return true;
    }
    return false;
}

static bool double_destruction_find(struct examination *examination)
{
    const struct frames *frames = report_frames(examination->report);
    FOR_EACH (frame, frames) {
        bool runs_handlers =
            text_equal(frame->function, "__cxa_finalize") ||
            (frame + 1 < frames->items + frames->count && text_among(frame[1].function, "exit __GI_exit"));
        if (runs_handlers && path_is_libc(frame->module))
            return exit_entries_search(examination, &examination->stack.frames.items[frame->depth].registers);
    }
    return false;
}

bool twin_global_find(struct examination *examination)
{
    const struct link *end = examination->value_chain ? chain_end(examination->value_chain) : NULL;
    uint64_t word = examination->fault_source ? examination->fault_source : examination->word.address;
    if (end && end->term->sort == TERM_LOAD && word && bad_global_find(examination, end, word))
        return true;
    return double_destruction_find(examination);
}
