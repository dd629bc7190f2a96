#include "core/flow/graph/activation.h"

enum { STEPS_MAX = 2000000 };
#define IMAGINED_FRAME_ADDRESS 0x7ffffffff0000000ULL

// A module that is not shown is not worth opening for this.
static const struct place *function_if_open(const struct image *image, uint64_t address)
{
    return image && image->module->dwarf ? module_function_place(image->module, address - image->bias) : NULL;
}

static struct activation *activation_create(struct examination *examination, uint64_t address)
{
    const struct place *function = function_if_open(space_image_at(examination->space, address), address);
    const struct graph *graph = graph_build(examination->arena, examination->stepper, function, address);
    if (!graph || graph_node_at(graph, address) == NO_NODE)
        return NULL;
    struct activation *activation = ARENA_NEW(examination->arena, struct activation);
    *activation = (struct activation){.examination = examination,
                                      .arena = examination->arena,
                                      .graph = graph,
                                      .node = graph_node_at(graph, address),
                                      .steps_left = STEPS_MAX};
    return activation;
}

// A tail call hands its frame on, so that too ends at the stack pointer of the next real caller.
static uint64_t frame_address_at(const struct stack_frames *frames, size_t depth)
{
    if (!frames->items[depth].is_tail_call)
        return frames->items[depth].frame_address;
    while (depth < frames->count && frames->items[depth].is_tail_call)
        depth++;
    return depth < frames->count ? frames->items[depth].registers.values[REGISTER_SP] : 0;
}

struct activation *activation_at(struct examination *examination, size_t depth)
{
    const struct stack_frames *frames = &examination->stack.frames;
    if (depth >= frames->count)
        return NULL;
    struct activation *activation = *table_slot(examination->arena, &examination->activations, depth + 1);
    const struct stack_frame *frame = &frames->items[depth];
    if (activation || frame->is_one_of_several)
        return activation;
    activation = activation_create(examination, stack_frame_address(frame));
    if (!activation)
        return NULL;
    bool went_nowhere = depth == 1 && (!space_image_at(examination->space, stack_frame_address(frames->items)) ||
                                       frames->items[0].registers.values[REGISTER_PC] % INSTRUCTION_ALIGNMENT);
    activation->depth = depth;
    activation->is_in_call = !frame->is_exact && !went_nowhere;
    activation->has_memory = !frame->is_tail_call;
    activation->registers = frame->registers;
    activation->frame_address = frame_address_at(frames, depth);
    return *table_slot(examination->arena, &examination->activations, depth + 1) = activation;
}

struct activation *activation_imagined(struct examination *examination, uint64_t entry)
{
    struct activation *activation = activation_create(examination, entry);
    if (activation) {
        activation->frame_address = IMAGINED_FRAME_ADDRESS;
        activation->has_sought_caller = true;
    }
    return activation && activation->graph->entry == entry ? activation : NULL;
}

bool activation_frame_register(const struct activation *activation, size_t node, int number, uint64_t *address)
{
    const struct node *then = &activation->graph->nodes[node], *now = &activation->graph->nodes[activation->node];
    const struct stack_height *height = number == REGISTER_SP ? &then->stack_pointer : &then->frame_pointer;
    if ((number != REGISTER_SP && number != REGISTER_FP) || !height->is_known)
        return false;
    if (height->unknown_change == activation->graph->root) {
        *address = activation->frame_address - CALL_PUSH_SIZE + height->offset;
        return activation->frame_address;
    }
    // The stack has been aligned, or has grown by alloca. The registers say by how much.
    const int anchors[] = {REGISTER_FP, REGISTER_SP};
    for (size_t i = 0; i < COUNT_OF(anchors); i++) {
        const struct stack_height *anchor = anchors[i] == REGISTER_SP ? &now->stack_pointer : &now->frame_pointer;
        if (anchor->is_known && anchor->unknown_change == height->unknown_change &&
            register_is_known(&activation->registers, anchors[i])) {
            *address = activation->registers.values[anchors[i]] - anchor->offset + height->offset;
            return true;
        }
    }
    return false;
}

const struct places *activation_places(const struct activation *activation, size_t node)
{
    static const struct places none;
    const struct graph *graph = activation->graph;
    if (!graph->function)
        return &none;
    return module_places(graph->image->module, graph->code.items[node].address - graph->image->bias);
}

const struct place *place_in_call(const struct activation *activation, size_t node, const struct place *place)
{
    if (node == activation->graph->root)
        return NULL;
    const struct places *places = activation_places(activation, node);
    FOR_EACH (candidate, places)
        if (places_share_call(candidate, place))
            return candidate;
    return NULL;
}
