// What the allocator's checks and the heap history show. A check names a symptom, which may fit several causes.
#include "core/base/text.h"
#include "core/diagnose/rules.h"

#include <string.h>

// What is known of the pointer that is being freed, which outranks the allocator's guess.
static struct finding freed_pointer_judge(const struct observations *seen)
{
    const struct seen_block *block = &seen->block;
    bool has_block = block->where && block->relation == BLOCK_HOLDS_FREED_POINTER;
    if (has_block && !block->offset && block->is_freed)
        return (struct finding){&BLOCK_FREED_TWICE, .size = KNOWN(block->size)};
    if (has_block && !block->offset)
        return (struct finding){&HEAP_DAMAGED, .quote = seen->abort.message};
    if (has_block || seen->freed_pointer.is_foreign)
        return (struct finding){&INVALID_FREE, .quote = seen->abort.message};
    return NOTHING;
}

struct finding guard_stopped(const struct observations *seen)
{
    const struct seen_block *block = &seen->block;
    bool is_inside = (uint64_t)block->offset < block->size;
    struct finding found = {.size = KNOWN(block->size),
                            .offset = KNOWN(block->offset),
                            .remark = block->offset < 0 ? "before the start" : "past the end"};
    if (seen->guard.stop != GUARD_AT_ACCESS) {
        found.claim = seen->guard.stop == GUARD_AT_FREE ? &PADDING_CHANGED : &PADDING_CHANGED_BY_EXIT;
        found.access = ACCESS_WRITE;
        return found;
    }
    found.claim = block->is_freed ? &FREED_BLOCK_ACCESSED : &BOUNDS_CROSSED;
    found.offset.is_known = is_inside || !block->is_freed; // string functions round an address down
    found.function = seen->calls.callee;
    found.access = seen->fault.access;
    found.address = KNOWN(seen->fault.address);
    return found;
}

struct finding rerun_memory_error(const struct observations *seen)
{
    const struct seen_memory_error *error = &seen->memory_error;
    struct finding found = {.access = error->access,
                            .size = error->size,
                            .offset = error->offset,
                            .place = error->place,
                            .remark = error->is_cause ? "" : NULL};
    if (error->fact == FACT_USE_AFTER_FREE)
        found.claim = &RERUN_USED_FREED_BLOCK;
    else if (error->fact == FACT_OUT_OF_BOUNDS)
        found.claim = &RERUN_CROSSED_BOUNDS;
    else
        found.claim = error->fact == FACT_DOUBLE_FREE ? &RERUN_FREED_TWICE : &RERUN_FREED_BADLY;
    return found;
}

struct finding allocator_aborted(const struct observations *seen)
{
    static const struct claim *const claims[] = {[CHECK_FREED_TWICE] = &POINTER_FREED_TWICE,
                                                 [CHECK_FREED_TWICE_OR_NEXT_HEADER] = &DOUBLE_FREE_OR_DAMAGE,
                                                 [CHECK_POINTER_OR_HEADER] = &INVALID_FREE_OR_DAMAGE,
                                                 [CHECK_NEXT_HEADER] = &HEAP_DAMAGED,
                                                 [CHECK_HEAP_STRUCTURE] = &HEAP_DAMAGED};
    enum failed_check check = check_that_failed(seen);
    bool is_allocators = check == CHECK_ALLOCATOR || (check == CHECK_ASSERTION && seen->calls.is_in_allocator);
    if (!is_allocators && !claims[check])
        return NOTHING;
    struct finding known = freed_pointer_judge(seen);
    if (known.claim)
        return known;
    if (is_allocators && seen->calls.is_freeing)
        return (struct finding){.claim = &FAILED_IN_FREE};
    return (struct finding){is_allocators ? &HEAP_DAMAGED : claims[check], .quote = seen->abort.message};
}

struct finding allocator_faulted(const struct observations *seen)
{
    if (!seen->calls.is_in_allocator)
        return NOTHING;
    struct finding known = freed_pointer_judge(seen);
    return known.claim ? known : access_finding(seen->calls.is_freeing ? &FAILED_IN_FREE : &FAULT_IN_ALLOCATOR, seen);
}

struct finding block_at_address(const struct observations *seen)
{
    static const struct claim *const claims[] = {[BLOCK_HOLDS_FREED_POINTER] = &POINTER_IN_BLOCK,
                                                 [BLOCK_HOLDS_FAULT] = &FAULT_IN_FREED_BLOCK,
                                                 [BLOCK_HOLDS_POINTERS_SOURCE] = &READ_FROM_FREED_BLOCK,
                                                 [BLOCK_STARTS_WITH_POINTER] = &POINTER_IS_FREE_LINK,
                                                 [BLOCK_IS_GUARDED] = NULL};
    const struct seen_block *block = &seen->block;
    if (block->relation == BLOCK_HOLDS_FREED_POINTER && !block->offset)
        return NOTHING;
    return (struct finding){claims[block->relation], .address = KNOWN(block->address), .size = KNOWN(block->size),
                            .offset = KNOWN(block->offset), .remark = block->is_freed ? "already freed" : NULL};
}

struct finding dangling_pointer(const struct observations *seen)
{
    const struct seen_block *block = &seen->block;
    if (!block->is_freed || block->relation == BLOCK_HOLDS_FREED_POINTER)
        return NOTHING;
    const char *method = block->freeing_method, *own_name = method ? strrchr(method, ':') + 1 : NULL;
    bool is_array = text_starts(method, "vector::") || text_starts(method, "string::");
    struct finding found = {.expression = block->dangling, .function = method};
    if (is_array && text_among(own_name, "push_back emplace_back insert emplace resize reserve append operator+="))
        found.claim = &ELEMENTS_MOVED;
    else if (!is_array && text_among(own_name, "erase pop_back pop_front remove remove_if clear"))
        found.claim = &ELEMENT_ERASED;
    else if (block->dangling && block->relation == BLOCK_HOLDS_DANGLING)
        found.claim = &POINTER_DANGLES;
    return found;
}
