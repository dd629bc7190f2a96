#include "core/flow/name/shared_paths.h"

#include "core/base/text.h"
#include "core/flow/name/holders.h"
#include "core/flow/name/naming.h"
#include "core/flow/slice/joins.h"

enum { WAYS_MAX = 8, NESTING_MAX = 2 };

static bool paths_have_text(struct arena *arena, const struct paths *paths, const char *text)
{
    FOR_EACH (path, paths)
        if (text && !path_root(*path)->has_changed && text_equal(path_text(arena, *path), text))
            return true;
    return false;
}

static void paths_append(struct arena *arena, struct paths *paths, struct paths more)
{
    FOR_EACH (path, &more)
        VECTOR_PUSH(arena, paths, *path);
}

static struct paths way_paths(struct scope *scope, const struct link *join, const struct alternative *way)
{
    struct paths paths = paths_of_value(scope, way->term, join->size), copies = {0};
    bool is_in_variable = false; // then the statement may have used that on this way
    FOR_EACH (path, &paths)
        is_in_variable |= (*path)->step == STEP_VARIABLE && (*path)->standing != STANDING_CONSTANT;
    if (join->size == WORD_SIZE && !is_in_variable)
        stored_copies_add(scope, way->term, way->from, false, &copies);
    FOR_EACH (copy, &copies)
        if (path_holds(scope, *copy, join->value))
            VECTOR_PUSH(scope->activation->arena, &paths, *copy);
    return paths;
}

static struct paths shared_paths(struct scope *scope, const struct link *join, const struct taken_way *later,
                                 int depth);

// A variable on the path may itself have come by that way, and the value by an earlier join.
static struct paths taken_way_paths(struct scope *scope, const struct link *join, const struct alternative *way,
                                    const struct taken_way *later, int depth)
{
    struct activation *activation = scope->activation;
    struct taken_way taken = {join->term->node, way->from, later};
    struct scope on_way = scope_open(activation, scope->place, scope->node);
    on_way.way = &taken;
    struct paths paths = way_paths(scope, join, way);
    paths_append(activation->arena, &paths, way_paths(&on_way, join, way));
    struct link earlier = *join;
    earlier.term = term_whole_source(activation, way->term);
    earlier.valid_at = way->valid_at;
    if (earlier.term->sort == TERM_JOIN && depth < NESTING_MAX)
        paths_append(activation->arena, &paths, shared_paths(scope, &earlier, &taken, depth + 1));
    return paths;
}

static struct paths shared_paths(struct scope *scope, const struct link *join, const struct taken_way *later, int depth)
{
    struct arena *arena = scope->activation->arena;
    struct alternatives ways = alternatives_for(join->activation, join->term, join->valid_at, join->value, join->size);
    // A lone way may have brought a mere constant, which says nothing of where that lies.
    if (ways.count == 1 && term_source(join->activation, ways.items->term).term->sort == TERM_CONSTANT)
        ways = ways_into(join->activation, join->term, join->valid_at);
    struct paths shared = {0};
    for (size_t i = 0; i < ways.count && ways.count <= WAYS_MAX && (!i || shared.count); i++) {
        struct paths own = taken_way_paths(scope, join, &ways.items[i], later, depth), before = i ? shared : own;
        shared = (struct paths){0};
        FOR_EACH (path, &before)
            if (((*path)->step == STEP_MEMBER || ((*path)->address && !path_is_local(*path))) &&
                paths_have_text(arena, &own, path_text(arena, *path)))
                VECTOR_PUSH(arena, &shared, *path);
    }
    return shared;
}

struct paths join_shared_paths(struct scope *scope, const struct link *join)
{
    return shared_paths(scope, join, NULL, 0);
}
