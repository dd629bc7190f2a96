// Functions and libraries that are there twice. twin_globals.c has the variables.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/linkage.h"
#include "core/debuginfo/names.h"
#include "core/observe/surroundings/handlers.h"
#include "core/observe/surroundings/surroundings.h"
#include "core/observe/surroundings/twin_globals.h"
#include "core/report/allocator.h"

#include <ctype.h>
#include <string.h>

enum { INNER_FRAMES_MAX = 16 };

// One that has led to the failure, or has made what it is about.
struct involved_call {
    const struct image *caller;
    struct destination callee;
};

struct involved_calls VECTOR_OF(struct involved_call);

static void frame_call_add(struct examination *examination, size_t depth, struct involved_calls *calls)
{
    const struct stack_frame *frame = &examination->stack.frames.items[depth];
    if (!frame->is_exact)
        VECTOR_PUSH(examination->arena, calls,
                    {space_image_at(examination->space, stack_frame_address(frame)),
                     code_callee(examination->space, frame->registers.values[REGISTER_PC])});
}

static void node_call_add(struct activation *caller, size_t node, struct involved_calls *calls)
{
    VECTOR_PUSH(caller->arena, calls, {caller->graph->image, *callee_at(caller, node)});
}

// A NULL that was merely handed down says nothing against the functions that it passed.
static struct involved_calls calls_find(struct examination *examination)
{
    const struct report *report = examination->report;
    const struct chain *chain = examination->value_chain;
    const struct link *end = chain ? chain_end(chain) : NULL;
    struct involved_calls calls = {0};
    size_t reach = end                          ? end->value ? end->activation->depth : 0
                   : report->culprit_index >= 0 ? report->culprit->depth + 1
                                                : 0;
    for (size_t depth = 1; depth <= reach && depth < examination->stack.frames.count && depth < INNER_FRAMES_MAX;
         depth++)
        frame_call_add(examination, depth, &calls);
    if (end && end->term->sort == TERM_RESULT)
        node_call_add(end->activation, end->term->node, &calls);
    uint64_t address;
    struct term *object = end ? load_base(end, &address) : NULL;
    struct handlers handlers = object ? object_handlers(end->activation, object, address) : (struct handlers){0};
    FOR_EACH (handler, &handlers)
        node_call_add(handler->caller, handler->call, &calls);
    return calls;
}

static bool operands_are_alike(const struct operand *left, const struct operand *right)
{
    bool is_placed_by_linker = left->type == OPERAND_CONSTANT || left->base == REGISTER_NONE;
    return left->type == right->type && left->base == right->base &&
           (is_placed_by_linker || left->number == right->number);
}

static bool functions_are_alike(struct examination *examination, uint64_t first, uint64_t second)
{
    SCOPED_ARENA(arena);
    struct instructions left = code_function_at(arena, examination->stepper, first),
                        right = code_function_at(arena, examination->stepper, second);
    bool is_alike = left.count == right.count;
    for (size_t i = 0; is_alike && i < left.count; i++)
        is_alike = left.items[i].size == right.items[i].size && left.items[i].operation == right.items[i].operation &&
                   operands_are_alike(&left.items[i].operands[0], &right.items[i].operands[0]) &&
                   operands_are_alike(&left.items[i].operands[1], &right.items[i].operands[1]);
    return is_alike;
}

// The caller's own module, and the libraries that it was linked with.
static struct images meant_images(struct examination *examination, const struct image *caller)
{
    struct strings needed = module_needed(examination->arena, caller->module);
    struct images images = {0};
    VECTOR_PUSH(examination->arena, &images, (struct image *)caller);
    FOR_EACH (name, &needed) {
        struct image *image = path_is_libc(*name) ? NULL : space_image_named(examination->space, *name);
        if (image)
            VECTOR_PUSH(examination->arena, &images, image);
    }
    return images;
}

// Allocators and sanitizers stand in for libc's functions on purpose.
static bool may_be_mistaken(const struct involved_call *call, const struct image *bound)
{
    return call->caller && call->callee.symbol && bound && bound->module != call->caller->module &&
           !path_is_libc(bound->module->path) && !path_is_shim(bound->module->path) &&
           !text_starts(call->callee.symbol, "_Zn") && !text_starts(call->callee.symbol, "_Zd") &&
           !allocator_role(call->callee.symbol) &&
           !module_imports_version_of(call->caller->module, call->callee.symbol);
}

static bool rival_function_find(struct examination *examination, const struct involved_call *call)
{
    const struct image *bound = space_image_at(examination->space, call->callee.address);
    if (!may_be_mistaken(call, bound))
        return false;
    struct images images = meant_images(examination, call->caller);
    FOR_EACH (image, &images) {
        struct definition rival = (*image)->module == bound->module
                                      ? (struct definition){0}
                                      : module_definition((*image)->module, call->callee.symbol, true);
        if (!rival.start || !rival.is_function || rival.is_weak ||
            functions_are_alike(examination, call->callee.address, (*image)->bias + rival.start))
            continue;
        examination->report->seen.duplicate =
            (struct seen_duplicate){examination->report->witness,
                                    DUPLICATE_FUNCTION,
                                    name_from_symbol(examination->arena, call->callee.symbol),
                                    path_name(bound->module->path),
                                    path_name((*image)->module->path),
                                    path_name(call->caller->module->path)};
        return true;
    }
    return false;
}

// "libwire" of "libwire.so.1.4" and of "libwire-2.0.so". NULL for what is not named as a library is.
static const char *library_stem(struct arena *arena, const char *path)
{
    const char *name = path_name(path), *end = strstr(name, ".so");
    while (end && end > name && (isdigit((unsigned char)end[-1]) || end[-1] == '.' || end[-1] == '-'))
        end--;
    return end && text_starts(name, "lib") ? arena_strndup(arena, name, (size_t)(end - name)) : NULL;
}

static bool are_two_versions(struct examination *examination, const struct involved_call *first,
                             const struct involved_call *second)
{
    struct arena *arena = examination->arena;
    const struct image *left = space_image_at(examination->space, first->callee.address),
                       *right = space_image_at(examination->space, second->callee.address);
    const char *stem = left && right && left->module != right->module && first->callee.symbol
                           ? library_stem(arena, left->module->path)
                           : NULL;
    if (!stem || !text_equal(stem, library_stem(arena, right->module->path)) ||
        !module_exports(right->module, first->callee.symbol))
        return false;
    const char *start = examination->target->start_directory;
    examination->report->seen.duplicate = (struct seen_duplicate){
        examination->report->witness, DUPLICATE_LIBRARY, .used_module = path_relative(start, left->module->path),
        .other_module = path_relative(start, right->module->path)};
    return true;
}

void examine_duplicates(struct examination *examination)
{
    const struct report *report = examination->report;
    if (report->seen.signal.sender == SENDER_OTHER || twin_global_find(examination))
        return;
    struct involved_calls calls = calls_find(examination);
    FOR_EACH (call, &calls)
        if (rival_function_find(examination, call))
            return;
    FOR_EACH (first, &calls)
        FOR_EACH (second, &calls)
            if (are_two_versions(examination, first, second))
                return;
}
