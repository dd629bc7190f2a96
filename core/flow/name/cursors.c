#include "core/flow/name/cursors.h"

#include "core/flow/name/naming.h"
#include "core/flow/slice/term_value.h"

enum { ROUNDS_MAX = 1 << 28 };

struct cursor {
    struct term *start;
    int64_t step;
};

static bool cursor_find(struct scope *scope, struct term *join, struct cursor *cursor)
{
    struct activation *activation = scope->activation;
    *cursor = (struct cursor){0};
    FOR_EACH (way, &activation->graph->nodes[join->node].predecessors) {
        struct term *brought = term_after(activation, *way, join->cell);
        struct linear stepped = scope_linear(scope, brought);
        linear_add(&stepped, join, -1);
        if (!stepped.count && !stepped.is_too_long && (!cursor->step || cursor->step == stepped.constant))
            cursor->step = stepped.constant;
        else if (!cursor->start)
            cursor->start = brought;
        else
            return false;
    }
    return cursor->start && cursor->step;
}

static bool cursor_replace(struct scope *scope, struct term *join, struct linear *sum)
{
    struct activation *activation = scope->activation;
    struct cursor cursor;
    uint64_t now, first;
    if (join->sort != TERM_JOIN || join->size != WORD_SIZE || !cursor_find(scope, join, &cursor))
        return false;
    struct linear start = scope_linear(scope, cursor.start);
    if (!term_value(&(struct valuation){.activation = activation, .valid_at = activation->node}, join, WORD_SIZE,
                    &now) ||
        !linear_value(scope, &start, &first))
        return false;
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
