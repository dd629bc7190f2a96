// Each process has a module at another address, so a frame belongs with those of its module that lie near it.
#include "core/logparse/untangle.h"

#include "core/base/text.h"

enum { MODULE_BYTES_MAX = 256 << 20 };

enum affinity { CONTRADICTS, MAY_FIT, FITS };

struct untangling {
    struct arena *arena;
    struct frames *stacks;
    size_t count;
    size_t level;
    size_t shared_levels; // the first, which all have alike, and so were dealt out by chance
};

static bool frames_are_alike(const struct frame *left, const struct frame *right)
{
    return text_equal(left->module, right->module) && text_equal(left->function, right->function) &&
           text_equal(left->file, right->file) && left->offset == right->offset && left->line == right->line;
}

static bool all_are_alike(const struct frames *frames)
{
    FOR_EACH (frame, frames)
        if (!frames_are_alike(frame, frames->items))
            return false;
    return true;
}

static bool stacks_are_alike(const struct frames *left, const struct frames *right)
{
    for (size_t i = 0; i < left->count; i++)
        if (!frames_are_alike(&left->items[i], &right->items[i]))
            return false;
    return true;
}

static enum affinity affinity_of(const struct untangling *work, const struct frames *stack, const struct frame *frame)
{
    if (stack->count != work->level)
        return CONTRADICTS;
    for (size_t i = work->shared_levels; i < stack->count && frame->module; i++) {
        uint64_t known = stack->items[i].address;
        if (text_equal(stack->items[i].module, frame->module))
            return (known > frame->address ? known - frame->address : frame->address - known) < MODULE_BYTES_MAX
                       ? FITS
                       : CONTRADICTS;
    }
    return MAY_FIT;
}

// The first stack with that affinity, or NULL. `is_sure` says that any other is just like it.
static struct frames *stack_find(const struct untangling *work, const struct frame *frame, enum affinity least,
                                 bool *is_sure)
{
    struct frames *first = NULL;
    *is_sure = true;
    for (struct frames *stack = work->stacks; stack < work->stacks + work->count; stack++) {
        if (affinity_of(work, stack, frame) < least)
            continue;
        first = first ? first : stack;
        *is_sure &= stacks_are_alike(first, stack);
    }
    return first;
}

static bool level_deal(const struct untangling *work, const struct frames *level)
{
    struct frames left = {0};
    bool is_sure;
    FOR_EACH (frame, level) {
        struct frames *stack = stack_find(work, frame, FITS, &is_sure);
        VECTOR_PUSH(work->arena, stack && is_sure ? stack : &left, *frame);
    }
    size_t waiting = 0;
    for (size_t i = 0; i < work->count; i++)
        waiting += work->stacks[i].count == work->level;
    bool is_any_right = left.count == waiting && all_are_alike(&left);
    FOR_EACH (frame, &left) {
        struct frames *stack = stack_find(work, frame, MAY_FIT, &is_sure);
        if (!stack || left.count > waiting || !(is_sure || is_any_right))
            return false;
        VECTOR_PUSH(work->arena, stack, *frame);
    }
    return true;
}

bool stacks_untangle(struct arena *arena, const struct frames *levels, size_t level_count, struct frames *stacks,
                     size_t count)
{
    struct untangling work = {arena, stacks, count, 0, 0};
    while (work.shared_levels < level_count && levels[work.shared_levels].count == count &&
           all_are_alike(&levels[work.shared_levels]))
        work.shared_levels++;
    for (; work.level < level_count; work.level++) {
        if (level_deal(&work, &levels[work.level]))
            continue;
        for (size_t i = 0; i < count; i++)
            stacks[i].count = stacks[i].count < work.level ? stacks[i].count : work.level;
        return false;
    }
    return true;
}
