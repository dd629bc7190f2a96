#include "core/base/text.h"
#include "core/debuginfo/build_flags.h"
#include "core/observe/surroundings/handlers.h"
#include "core/observe/surroundings/surroundings.h"
#include "core/observe/surroundings/touched_objects.h"
#include "core/value/layout_difference.h"

enum { FLAGS_SHOWN = 4 };

// Opening the DWARF of a library that is not shown would cost more than the whole report.
static const struct place *function_at(struct examination *examination, uint64_t address)
{
    const struct image *image = space_image_at(examination->space, address);
    if (!image || !policy_wants_lines(&examination->policy, image->module))
        return NULL;
    const struct places *places = places_look_up(image->module, address - image->bias);
    return places && places->count && places->items[places->count - 1].scopes ? &places->items[places->count - 1]
                                                                              : NULL;
}

static const struct type *struct_behind(const struct type *type)
{
    while (type_sort(type) == TYPE_POINTER || type_sort(type) == TYPE_REFERENCE)
        type = type_target(type);
    return type;
}

// Two units of C may each have a struct of their own under one name, so there the function itself must use it. One
// that takes or gives a void * may have locals of any type.
static const struct type *type_of_function(const struct place *function, const struct type *own, enum object_role role)
{
    bool is_cxx = function->language == LANGUAGE_CXX;
    if (layouts_are_namesakes(own, struct_behind(place_result_type(function)), is_cxx))
        return struct_behind(place_result_type(function));
    const struct variables *variables = place_variables(function);
    FOR_EACH (variable, variables)
        if ((variable->is_argument || role == OBJECT_WAS_PASSED) &&
            layouts_are_namesakes(own, struct_behind(variable_declared_type(variable)), is_cxx))
            return struct_behind(variable_declared_type(variable));
    const struct type *other = type_in_unit_of(function, own);
    return layouts_are_namesakes(own, other, false) ? other : NULL;
}

// The object must lie where the damage is, and have no room for the larger layout.
static bool lacks_room(const struct examination *examination, uint64_t object, uint64_t size)
{
    enum { CHUNK_FLAGS = 7 };
    const struct stack_frames *frames = &examination->stack.frames;
    struct target *target = examination->target;
    bool is_on_stack =
        target_mapping(target, object) == target_mapping(target, frames->items->registers.values[REGISTER_SP]);
    if (examination->report->kind != KIND_HEAP_CORRUPTION)
        return is_on_stack;
    uint64_t chunk_size = target_word(target, object - WORD_SIZE) & ~(uint64_t)CHUNK_FLAGS;
    return !is_on_stack && chunk_size - WORD_SIZE < size;
}

static bool may_change_layouts(const char *flag)
{
    static const char *const starts[] = {"-D",       "-std=",          "-fpack-struct", "-fshort-",      "-fno-short-",
                                         "-malign-", "-mms-bitfields", "-mlong-double", "-fabi-version", "-stdlib=",
                                         "-mavx",    "-march="};
    return text_starts_any(flag, starts, COUNT_OF(starts)) && !text_among(flag, "-D -march=x86-64");
}

// A compiler that records no such flag says nothing of which it had.
static bool records_alike(const struct unit_build *build, const char *flag)
{
    FOR_EACH (known, &build->flags)
        if (text_starts(*known, "-D") == text_starts(flag, "-D"))
            return true;
    return false;
}

static struct type_view view_of(struct arena *arena, const struct type *type, const struct type *other)
{
    struct unit_build build = type_build(arena, type), others = type_build(arena, other);
    struct strings own = {0};
    FOR_EACH (flag, &build.flags)
        if (may_change_layouts(*flag) && !strings_contain(&others.flags, *flag) && records_alike(&others, *flag) &&
            own.count < FLAGS_SHOWN)
            VECTOR_PUSH(arena, &own, *flag);
    const char *unit = build.source ? build.source : "a unit";
    return (struct type_view){
        text_equal(build.module, others.module) ? unit : arena_printf(arena, "%s (%s)", unit, build.module),
        own.count ? strings_join(arena, &own, " ") : NULL, .size = type_size(type)};
}

// Only a difference that bears on the failure counts: in the member that it is about, or in the size of what is
// overrun.
static bool difference_record(struct examination *examination, const struct touched_object *object,
                              const struct type *other, enum object_role role)
{
    struct arena *arena = examination->arena;
    const struct type *own = object->type;
    if (!other || types_share_unit(own, other))
        return false;
    struct member_difference member = object->bad_offset.is_known
                                          ? layouts_difference_at(arena, own, other, (uint64_t)object->bad_offset.value)
                                          : (struct member_difference){0};
    bool has_overrun = !object->bad_offset.is_known && (role == OBJECT_WAS_GIVEN ? type_size(other) > type_size(own)
                                                                                 : type_size(other) < type_size(own));
    uint64_t larger = type_size(own) > type_size(other) ? type_size(own) : type_size(other);
    if (!member.path && !(has_overrun && lacks_room(examination, object->address, larger)))
        return false;
    struct seen_layout *seen = &examination->report->seen.layout;
    *seen = (struct seen_layout){examination->report->witness, type_source_name(own),      member.path,
                                 view_of(arena, own, other),   view_of(arena, other, own), .role = role};
    seen->own.member_offset = KNOWN(member.own_offset);
    seen->own.member_size = KNOWN(member.own_size);
    seen->other.member_offset = (struct amount){(int64_t)member.other_offset, !member.is_missing};
    seen->other.member_size = KNOWN(member.other_size);
    seen->is_extra_own = !layout_extra_member(other, own);
    seen->extra_member = seen->is_extra_own ? layout_extra_member(own, other) : layout_extra_member(other, own);
    return true;
}

static bool function_differs(struct examination *examination, const struct touched_object *object, uint64_t code,
                             enum object_role role)
{
    const struct place *function = function_at(examination, code);
    return function && difference_record(examination, object, type_of_function(function, object->type, role), role);
}

// Its first virtual function lies where its constructor was compiled, or at least its class.
static bool class_differs(struct examination *examination, const struct touched_object *object)
{
    const struct type *type = object->type;
    while (type_members(type)->count && type_members(type)->items->is_base)
        type = type_complete(type_members(type)->items->type);
    bool has_vtable = type_members(type)->count && type_members(type)->items->is_vtable_pointer;
    uint64_t first =
        has_vtable ? target_word(examination->target, target_word(examination->target, object->address)) : 0;
    return first && function_differs(examination, object, first, OBJECT_WAS_MADE);
}

static bool global_differs(struct examination *examination, const struct touched_object *object)
{
    struct symbol global = space_variable_at(examination->space, object->address);
    const struct place *function = object->activation->graph->function;
    const struct variable *declared =
        global.name && global.start == object->address ? place_global(function, global.name) : NULL;
    if (!declared || !declared->is_declaration)
        return false;
    FOR_EACH (mapping, &examination->target->mappings) {
        const struct image *image = mapping->executable && mapping->path &&
                                            examination->policy.wants_lines(examination->policy.context, mapping->path)
                                        ? space_image_at(examination->space, mapping->start)
                                        : NULL;
        bool defines =
            image && module_symbol_address(image->module, global.name, false) && places_look_up(image->module, 0);
        const struct type *other = defines ? type_of_defined_global(image->module, global.name) : NULL;
        if (layouts_are_namesakes(object->type, other, false))
            return difference_record(examination, object, other, OBJECT_WAS_MADE);
    }
    return false;
}

void examine_layouts(struct examination *examination)
{
    struct touched_objects objects = touched_objects_find(examination);
    FOR_EACH (object, &objects) {
        struct handlers handlers = object_handlers(object->activation, object->pointer, object->address);
        FOR_EACH (handler, &handlers)
            if (function_differs(examination, object, handler->code, handler->role))
                return;
        if (class_differs(examination, object) || global_differs(examination, object))
            return;
    }
}
