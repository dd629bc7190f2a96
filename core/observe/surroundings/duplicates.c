// Functions and libraries that are there twice. twin_globals.c has the variables.
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/linkage.h"
#include "core/debuginfo/names.h"
#include "core/observe/surroundings/handlers.h"
#include "core/observe/surroundings/likeness.h"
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
    size_t reach = report->culprit_index >= 0 ? report->culprit->depth + !end : 0;
    if (end && (!end->value || end->activation->depth > reach))
        reach = end->value ? end->activation->depth : 0;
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

static bool is_preloaded(const struct target *target, const struct module *module)
{
    const char *name = path_name(module->path), *version = strstr(name, ".so");
    SCOPED_ARENA(arena);
    const char *stem = version ? arena_strndup(arena, name, (size_t)(version - name) + strlen(".so")) : name;
    FOR_EACH (entry, &target->first_environment)
        if (text_starts(*entry, "LD_PRELOAD=") && text_contains(*entry, stem))
            return true;
    return false;
}

// Allocators, sanitizers and preloaded wrappers stand in for other functions on purpose.
static bool may_be_mistaken(const struct target *target, const struct involved_call *call, const struct image *bound)
{
    return call->caller && call->callee.symbol && bound && bound->module != call->caller->module &&
           !path_is_shim(bound->module->path) && !is_preloaded(target, bound->module) &&
           !text_starts(call->callee.symbol, "_Zn") && !text_starts(call->callee.symbol, "_Zd") &&
           !allocator_role(call->callee.symbol) &&
           !module_imports_version_of(call->caller->module, call->callee.symbol);
}

static bool rival_record(struct examination *examination, const struct involved_call *call, const struct image *bound,
                         const struct image *rival)
{
    examination->report->seen.duplicate =
        (struct seen_duplicate){examination->report->witness,
                                DUPLICATE_FUNCTION,
                                name_from_symbol(examination->arena, call->callee.symbol),
                                path_name(bound->module->path),
                                path_name(rival->module->path),
                                path_name(call->caller->module->path)};
    return true;
}

// A library may leave a function of its own for others to replace. The replacement then has the same signature.
static bool may_be_replacement(struct examination *examination, const struct involved_call *call,
                               const struct image *owner, uint64_t rival)
{
    return owner->module == call->caller->module && !examination->report->seen.layout.where &&
           signatures_are_alike(examination, call->callee.address, rival);
}

static bool rival_function_find(struct examination *examination, const struct involved_call *call)
{
    const struct image *bound = space_image_at(examination->space, call->callee.address);
    if (!may_be_mistaken(examination->target, call, bound))
        return false;
    struct images images = meant_images(examination, call->caller);
    bool is_libcs = path_is_libc(bound->module->path);
    FOR_EACH (image, &images) {
        struct definition rival = (*image)->module == bound->module || (is_libcs && image > images.items)
                                      ? (struct definition){0}
                                      : module_definition((*image)->module, call->callee.symbol, true);
        uint64_t address = (*image)->bias + rival.start;
        if (rival.start && rival.is_function && !rival.is_weak &&
            !functions_are_alike(examination, call->callee.address, address) &&
            !may_be_replacement(examination, call, *image, address))
            return rival_record(examination, call, bound, *image);
    }
    return false;
}

// With RTLD_DEEPBIND, a library gives libc the blocks of an allocator that has replaced it for all others.
static bool bypassed_allocator_find(struct examination *examination, const struct involved_call *call)
{
    const struct image *bound = space_image_at(examination->space, call->callee.address);
    if (!bound || !call->caller || !path_is_libc(bound->module->path) || path_is_libc(call->caller->module->path) ||
        !(allocator_role(call->callee.symbol) & ALLOCATOR_TAKES) || path_is_shim(call->caller->module->path))
        return false;
    const struct image *program =
        space_image_named(examination->space, path_name(space_program(examination->space)->path));
    struct images images = program ? meant_images(examination, program) : (struct images){0};
    FOR_EACH (image, &images)
        if ((*image)->module != call->caller->module && !text_starts(path_name((*image)->module->path), "ld-") &&
            module_definition((*image)->module, call->callee.symbol, true).start)
            return rival_record(examination, call, bound, *image);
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
        if (rival_function_find(examination, call) || bypassed_allocator_find(examination, call))
            return;
    FOR_EACH (first, &calls)
        FOR_EACH (second, &calls)
            if (are_two_versions(examination, first, second))
                return;
}
