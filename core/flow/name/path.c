#include "core/flow/name/path.h"

#include "core/base/text.h"

const struct path *path_extend(struct arena *arena, const struct path *owner, struct path step)
{
    step.owner = owner;
    return arena_copy(arena, &step, sizeof step);
}

const struct path *path_root(const struct path *path)
{
    while (path->owner)
        path = path->owner;
    return path;
}

bool path_is_this(const struct path *path)
{
    return (path->step == STEP_VARIABLE || path->step == STEP_MEMBER) && text_equal(path->name, "this");
}

bool path_is_local(const struct path *path)
{
    while (path->step == STEP_MEMBER || path->step == STEP_HELD_POINTER)
        path = path->owner;
    if (path->step != STEP_VARIABLE || path->variable->is_declaration || variable_is_static(path->variable))
        return false;
    // A reference that has been followed has the type of what it refers to.
    return type_sort(variable_declared_type(path->variable)) != TYPE_REFERENCE ||
           type_sort(path->type) == TYPE_REFERENCE;
}

// What stands before a member's name.
static const char *owner_text(struct arena *arena, const struct path *owner)
{
    if (owner->step == STEP_FOLLOW && path_is_this(owner->owner))
        return "";
    bool is_followed = owner->step == STEP_FOLLOW;
    const char *text = path_text(arena, is_followed ? owner->owner : owner);
    if (!text)
        return NULL;
    return arena_printf(arena, *text == '*' ? "(%s)%s" : "%s%s", text, is_followed ? "->" : ".");
}

const char *path_text(struct arena *arena, const struct path *path)
{
    const char *arguments = path->has_arguments ? "(...)" : "()";
    if (!path->owner)
        return path->step == STEP_CALL ? arena_printf(arena, "%s%s", path->name, arguments) : path->name;
    bool is_selected = path->step == STEP_MEMBER || path->step == STEP_METHOD;
    const char *before = is_selected ? owner_text(arena, path->owner) : path_text(arena, path->owner);
    if (!before)
        return NULL;
    switch (path->step) {
    case STEP_MEMBER:
        return arena_printf(arena, "%s%s", before, path->name);
    case STEP_METHOD:
        return arena_printf(arena, "%s%s%s", before, path->name, arguments);
    case STEP_FOLLOW:
        return arena_printf(arena, "*%s", before);
    case STEP_INDEX:
        return path->name ? arena_printf(arena, *before == '*' ? "(%s)[%s]" : "%s[%s]", before, path->name) : NULL;
    default:
        return before;
    }
}
