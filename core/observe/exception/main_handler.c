#include "core/observe/exception/main_handler.h"

#include "core/flow/graph/endings.h"

static bool has_only_status(struct endings endings)
{
    return endings.may_give_status && !endings.may_succeed && !endings.may_fail_otherwise;
}

// Where main's call would have returned to, or 0. Above it lie only libc and the entry point.
static uint64_t continuation_find(struct space *space, const struct wire_short_stack *stack)
{
    const struct image *libc = space_libc(space);
    if (stack->count >= WIRE_SHORT_STACK || stack->count < 3)
        return 0;
    size_t index = stack->count - 2;
    while (index && space_image_at(space, stack->addresses[index]) == libc)
        index--;
    return index < stack->count - 2 ? stack->addresses[index] : 0;
}

static uint64_t main_find(struct space *space, uint64_t handler)
{
    const struct image *image = space_image_at(space, handler);
    uint64_t address = image ? module_symbol_address(image->module, "main", false) : 0;
    return address ? image->bias + address : 0;
}

bool main_handler_leads_to_exit(struct examination *examination, const struct wire_main_catch *caught, int status)
{
    struct walk_start start = {caught->handler, caught->stack_pointer, caught->frame_pointer, .is_in_handler = true};
    struct endings handled = endings_find(examination, start, status);
    if (handled.may_succeed || !handled.may_give_status)
        return false;
    start.is_in_handler = false;
    start.address = continuation_find(examination->space, &caught->thrown.stack);
    if (start.address && has_only_status(endings_find(examination, start, status)))
        return false;
    start = (struct walk_start){.address = main_find(examination->space, caught->handler)};
    return !start.address || !has_only_status(endings_find(examination, start, status));
}
