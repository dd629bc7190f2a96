#include "core/dump/choice.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/dump/pointers.h"

#include <stdlib.h>

enum {
    THREAD_RECORD_BYTES = 4096, // on either side of a thread pointer
    FIBER_STACK_BYTES = 256 << 10,
    FIRST_STACK_BYTES = 8 << 10,
    SEARCHED_STACK_BYTES = 256 << 10,
    SEARCHED_OTHER_STACK_BYTES = 16 << 10,
    SMALL_DATA_BYTES = 256 << 10,
    OVERFLOW_GAP_MAX = 64 << 20,
};

// Address space that is looked through page by page, at the end.
#define SWEPT_BYTES_MAX (8ULL << 30)

static struct range area_range(const struct area *area)
{
    return (struct range){area->mapping.start, area->mapping.end};
}

static struct range thread_record(const struct target_thread *thread)
{
    uint64_t pointer = thread->thread_pointer;
    return pointer > THREAD_RECORD_BYTES ? (struct range){pointer - THREAD_RECORD_BYTES, pointer + THREAD_RECORD_BYTES}
                                         : (struct range){0};
}

// The part of a stack that is in use. After an overflow the pointer lies below it.
static struct range stack_from(const struct selection *selection, const struct target_thread *thread, uint64_t pointer)
{
    const struct area *area = area_at(selection->areas, pointer);
    if (!area || !area->mapping.writable) {
        area = NULL;
        FOR_EACH (above, &selection->areas->list)
            if (!area && above->mapping.writable && above->mapping.start - pointer < OVERFLOW_GAP_MAX)
                area = above;
    }
    if (!area)
        return (struct range){0};
    struct range range = area_range(area);
    range.start = pointer > range.start + RED_ZONE ? pointer - RED_ZONE : range.start;
    // glibc keeps a thread's record above its stack. A fiber's may lie anywhere in the heap.
    bool is_below_record = thread->tid != selection->target->pid && thread->thread_pointer > range.start &&
                           thread->thread_pointer < range.end;
    if (is_below_record)
        range.end = thread->thread_pointer;
    else if (!text_equal(area->mapping.path, "[stack]") && range.end - range.start > FIBER_STACK_BYTES)
        range.end = range.start + FIBER_STACK_BYTES;
    return range;
}

// The first thread may have come through several: a handler's, a fiber's, its own.
static struct ranges first_stacks(const struct selection *selection, const struct stack *stack)
{
    const struct target_thread *thread = selection->target->threads.items;
    struct ranges stacks = {0};
    struct range last = stack_from(selection, thread, thread->registers.values[REGISTER_SP]);
    VECTOR_PUSH(selection->arena, &stacks, last);
    FOR_EACH (frame, &stack->frames) {
        uint64_t pointer = frame->registers.values[REGISTER_SP];
        bool is_in_last = pointer >= last.start && pointer < last.end;
        bool has_overflowed = !frame->position && pointer < last.start && last.start - pointer < OVERFLOW_GAP_MAX;
        if (!is_in_last && !has_overflowed) {
            last = stack_from(selection, thread, pointer);
            VECTOR_PUSH(selection->arena, &stacks, last);
        }
    }
    return stacks;
}

static struct range range_part(struct range range, uint64_t from, uint64_t to)
{
    uint64_t size = range.end - range.start;
    return (struct range){range.start + (from < size ? from : size), range.start + (to < size ? to : size)};
}

// In rounds, innermost first, so that all get the same depth if they do not fit.
static void stacks_take(struct selection *selection, const struct ranges *stacks)
{
    uint64_t deepest = 0;
    FOR_EACH (stack, stacks)
        deepest = stack->end - stack->start > deepest ? stack->end - stack->start : deepest;
    for (uint64_t from = 0, to = FIRST_STACK_BYTES; from < deepest; from = to, to *= 2)
        FOR_EACH (stack, stacks)
            if (from < stack->end - stack->start)
                selection_take(selection, range_part(*stack, from, to));
}

// A module's variables: its own changed mappings, and the one without a file that goes on from them.
static bool is_module_data(const struct areas *areas, const struct area *area)
{
    if (area_is_of_file(area))
        return area->changed_bytes && !area->mapping.shared && (!area->is_whole || area->mapping.writable);
    const struct area *before = area_at(areas, area->mapping.start - 1);
    return !area->mapping.path && before && area_is_of_file(before) && before->mapping.writable &&
           !before->mapping.shared;
}

// A debugger finds the libraries and the threads' variables through the loader's lists.
static void loader_take(struct selection *selection)
{
    struct pointer_walk walk = {0};
    FOR_EACH (area, &selection->areas->list) {
        if (area->has_elf_header)
            selection_take(selection, range_part(area_range(area), 0, PAGE_BYTES));
        if (text_equal(area->mapping.path, "[vdso]"))
            selection_take(selection, area_range(area));
        if (area_is_of_file(area) && area->changed_bytes && path_is_loader(area->mapping.path)) {
            struct range data = {area->mapping.start, area->mapping.end + PAGE_BYTES}; // and its zeroed part
            selection_take(selection, data);
            walk_add_words(&walk, selection, data);
        }
    }
    walk_follow(&walk, selection);
}

static void data_take(struct selection *selection, uint64_t largest)
{
    FOR_EACH (area, &selection->areas->list)
        if (area->changed_bytes <= largest && is_module_data(selection->areas, area))
            selection_take(selection, range_part(area_range(area), 0, SWEPT_BYTES_MAX / 8));
}

static void thread_roots_add(struct pointer_walk *walk, struct selection *selection, const struct target_thread *thread)
{
    for (int i = 0; i < REGISTER_PC; i++)
        walk_add_pointer(walk, selection, thread->registers.values[i]);
}

static int area_compare(const void *left, const void *right)
{
    return COMPARE(((const struct area *)left)->changed_bytes, ((const struct area *)right)->changed_bytes);
}

// The smallest first. Even with no room, this notes which pages are unchanged.
static void rest_take(struct selection *selection)
{
    size_t count = selection->areas->list.count;
    struct area *sorted = arena_copy(selection->arena, selection->areas->list.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, area_compare);
    uint64_t left = SWEPT_BYTES_MAX;
    for (const struct area *area = sorted; area < sorted + count; area++) {
        struct range range = area_range(area);
        if (area->changed_bytes) {
            range = range_part(range, 0, left / 4);
            left -= range.end - range.start;
        }
        selection_take(selection, range);
    }
}

static void large_objects_take(struct selection *selection, const struct pointer_walk *walk)
{
    struct ranges objects = {0};
    FOR_EACH (object, &walk->large_objects)
        VECTOR_PUSH(selection->arena, &objects, range_part(*object, 0, SWEPT_BYTES_MAX / 64));
    stacks_take(selection, &objects);
}

// From the first thread, whose stacks are the first `count`.
static struct pointer_walk first_walk(struct selection *selection, const struct ranges *stacks, size_t count)
{
    const struct target_thread *thread = selection->target->threads.items;
    struct pointer_walk walk = {0};
    thread_roots_add(&walk, selection, thread);
    for (size_t i = 0; i < count; i++)
        walk_add_words(&walk, selection, range_part(stacks->items[i], 0, SEARCHED_STACK_BYTES));
    walk_add_words(&walk, selection, thread_record(thread));
    return walk;
}

// From the other threads and the globals.
static struct pointer_walk others_walk(struct selection *selection, const struct ranges *stacks, size_t first_count)
{
    struct pointer_walk walk = {0};
    FOR_EACH (thread, &selection->target->threads) {
        thread_roots_add(&walk, selection, thread);
        walk_add_words(&walk, selection, thread_record(thread));
    }
    for (size_t i = first_count; i < stacks->count; i++)
        walk_add_words(&walk, selection, range_part(stacks->items[i], 0, SEARCHED_OTHER_STACK_BYTES));
    FOR_EACH (area, &selection->areas->list)
        if (is_module_data(selection->areas, area))
            walk_add_words(&walk, selection, range_part(area_range(area), 0, SMALL_DATA_BYTES));
    return walk;
}

void memory_choose(struct selection *selection, const struct stack *stack)
{
    struct target *target = selection->target;
    struct addresses read_pages = target->read_pages;
    struct ranges stacks = first_stacks(selection, stack);
    size_t first_count = stacks.count;
    for (struct target_thread *thread = target->threads.items + 1;
         thread < target->threads.items + target->threads.count; thread++)
        VECTOR_PUSH(selection->arena, &stacks, stack_from(selection, thread, thread->registers.values[REGISTER_SP]));

    selection_allow(selection, 1);
    loader_take(selection);
    selection_allow(selection, 1);
    data_take(selection, SMALL_DATA_BYTES);
    selection_allow(selection, 7);
    stacks_take(selection, &stacks);
    selection_allow(selection, 4);
    FOR_EACH (page, &read_pages) // so that the same report can be made again
        selection_take(selection, (struct range){*page, *page + 1});
    FOR_EACH (thread, &target->threads)
        selection_take(selection, thread_record(thread));

    struct pointer_walk first = first_walk(selection, &stacks, first_count);
    selection_allow(selection, 4);
    walk_follow(&first, selection);

    selection_allow(selection, 4);
    data_take(selection, UINT64_MAX);
    struct pointer_walk others = others_walk(selection, &stacks, first_count);
    selection_allow(selection, 3);
    walk_follow(&others, selection);

    selection_allow(selection, 7);
    large_objects_take(selection, &first);
    selection_allow(selection, 8);
    walk_follow(&first, selection);
    large_objects_take(selection, &others);
    walk_follow(&others, selection);
    rest_take(selection);
}
