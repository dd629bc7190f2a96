#include "core/flow/name/cursors.h"

#include "core/flow/name/naming.h"
#include "core/flow/slice/term_value.h"

enum { ROUNDS_MAX = 1 << 28 };

struct cursor {
    struct term *start;
    int64_t step;
    struct term *leader; // the join of another that is one step ahead, or NULL
};

static bool cursor_find(struct scope *scope, struct term *join, bool may_trail, struct cursor *cursor);

// gcc 10 steps one pointer, and gives a second the value that the first had a round before.
static bool leader_find(struct scope *scope, const struct term *join, struct term *brought, struct cursor *leader)
{
    return brought != join && brought->sort == TERM_JOIN && brought->node == join->node &&
           cursor_find(scope, brought, false, leader);
}

static bool is_one_step_behind(struct scope *scope, struct term *start, const struct cursor *leader)
{
    struct linear gap = scope_linear(scope, leader->start), own = scope_linear(scope, start);
    for (size_t i = 0; i < own.count; i++)
        linear_add(&gap, own.addends[i].term, -own.addends[i].scale);
    return !gap.count && !gap.is_too_long && !own.is_too_long &&
           (uint64_t)gap.constant - (uint64_t)own.constant == (uint64_t)leader->step;
}

static bool cursor_find(struct scope *scope, struct term *join, bool may_trail, struct cursor *cursor)
{
    struct activation *activation = scope->activation;
    struct cursor leader = {0}, found;
    *cursor = (struct cursor){0};
    FOR_EACH (way, &activation->graph->nodes[join->node].predecessors) {
        struct term *brought = term_after(activation, *way, join->cell);
        struct linear stepped = scope_linear(scope, brought);
        linear_add(&stepped, join, -1);
        if (!stepped.count && !stepped.is_too_long && (!cursor->step || cursor->step == stepped.constant)) {
            cursor->step = stepped.constant;
        } else if (may_trail && !cursor->step && leader_find(scope, join, brought, &found)) {
            leader = found;
            cursor->step = leader.step;
            cursor->leader = brought;
        } else if (!cursor->start) {
            cursor->start = brought;
        } else {
            return false;
        }
    }
    return cursor->start && cursor->step && (!cursor->leader || is_one_step_behind(scope, cursor->start, &leader));
}

static bool cursor_replace(struct scope *scope, struct term *join, struct linear *sum)
{
    struct activation *activation = scope->activation;
    struct cursor cursor;
    uint64_t now, first;
    if (join->sort != TERM_JOIN || join->size != WORD_SIZE || !cursor_find(scope, join, true, &cursor))
        return false;
    struct linear start = scope_linear(scope, cursor.start);
    struct valuation valuation = {.activation = activation, .valid_at = activation->node};
    if (!term_value(&valuation, cursor.leader ? cursor.leader : join, WORD_SIZE, &now) ||
        !linear_value(scope, &start, &first))
        return false;
    now -= cursor.leader ? (uint64_t)cursor.step : 0;
    uint64_t distance = cursor.step > 0 ? now - first : first - now;
    uint64_t stride = cursor.step > 0 ? (uint64_t)cursor.step : -(uint64_t)cursor.step;
    if (distance % stride || distance / stride > ROUNDS_MAX)
        return false;
    linear_add(sum, join, -1);
    for (size_t i = 0; i < start.count; i++)
        linear_add(sum, start.addends[i].term, start.addends[i].scale);
    sum->constant = (int64_t)((uint64_t)sum->constant + (uint64_t)start.constant + now - first);
    return true;
}

bool cursors_replace(struct scope *scope, struct linear *sum)
{
    struct linear original = *sum;
    bool has_replaced = false;
    for (size_t i = 0; i < original.count; i++)
        has_replaced |= original.addends[i].scale == 1 && cursor_replace(scope, original.addends[i].term, sum);
    return has_replaced;
}
