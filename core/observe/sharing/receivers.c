#include "core/observe/sharing/receivers.h"

#include "core/base/text.h"
#include "core/stack/machine.h"
#include "core/value/value.h"

static bool are_same(const struct receiver *left, const struct receiver *right)
{
    return left->address == right->address &&
           text_equal(type_qualified_name(left->class), type_qualified_name(right->class));
}

const struct receiver *receivers_share(const struct receivers *own, const struct receivers *others)
{
    FOR_EACH (receiver, own)
        FOR_EACH (other, others)
            if (are_same(receiver, other))
                return receiver;
    return NULL;
}

struct receivers stack_receivers(struct examination *examination, struct stack *stack, size_t frame_count)
{
    struct receivers found = {0};
    for (size_t depth = 0; depth < stack->frames.count && depth < frame_count; depth++) {
        const struct stack_frame *frame = &stack->frames.items[depth];
        const struct image *image = space_image_at(examination->space, stack_frame_address(frame));
        struct machine machine;
        if (!image || !policy_wants_lines(&examination->policy, image->module) ||
            !stack_machine(stack, frame, &machine))
            continue;
        const struct places *places = module_places(machine.image->module, machine.address);
        FOR_EACH (place, places) {
            const struct variable *self =
                place->scopes && place->language == LANGUAGE_CXX ? place_variable(place, "this") : NULL;
            struct value pointer = self ? value_of_variable(&machine, self) : VALUE_UNKNOWN;
            struct receiver receiver = {.class = self ? type_target(pointer.type) : NULL};
            // An empty class has the address of whatever lies beside it.
            if (type_name(receiver.class) && type_size(receiver.class) > 1 &&
                value_number(examination->target, &pointer, &receiver.address) &&
                target_mapping(examination->target, receiver.address) &&
                !receivers_share(&found, &(struct receivers){&receiver, 1, 0}))
                VECTOR_PUSH(examination->arena, &found, receiver);
        }
    }
    return found;
}

struct receivers crash_receivers(struct examination *examination)
{
    const struct report *report = examination->report;
    size_t count = report->culprit_index >= 0 && !frame_is_script(report->culprit) ? report->culprit->depth + 1 : 0;
    return stack_receivers(examination, &examination->stack,
                           count && count < RECEIVER_FRAMES_MAX ? count : RECEIVER_FRAMES_MAX);
}
