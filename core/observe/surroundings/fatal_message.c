#include "core/base/text.h"
#include "core/flow/slice/lift.h"
#include "core/flow/slice/term_value.h"
#include "core/observe/surroundings/surroundings.h"
#include "core/runtime/glibc/formats.h"
#include "core/value/literal.h"

#include <signal.h>

enum { INNER_FRAMES_MAX = 12, SETUP_MAX = 10, PROLOGUE_MAX = 32, MESSAGE_MAX = 1024 };

// Each ends the program, or may if it is told to.
static const struct speaker {
    const char *function;
    int position;
    bool is_format;
} speakers[] = {
    {"Py_FatalError", 0, false},
    {"_Py_FatalErrorFunc", 1, false},
    {"_Py_FatalErrorFormat", 1, true},
    {"g_log", 2, true},
    {"g_log_structured_standard", 5, true},
    {"QMessageLogger::fatal", 1, true},
    {"QMessageLogger::critical", 1, true},
    {"QMessageLogger::warning", 1, true},
};

// The graph of a cold part has no ways, where its function has no DWARF. So this goes by the instructions alone.
static uint64_t constant_set_before(const struct activation *caller, int number)
{
    const struct graph *graph = caller->graph;
    for (size_t back = 1; back <= caller->node && back <= SETUP_MAX; back++) {
        const struct instruction *at = &graph->code.items[caller->node - back];
        FOR_EACH (other, &graph->code)
            if (instruction_jump_target(other) == at[1].address)
                return 0;
        if (instruction_ends_stretch(at))
            return 0;
        if (!(at->changed_registers >> number & 1))
            continue;
        const struct operand *from = &at->operands[1];
        bool is_address =
            at->operation == OPERATION_ADDRESS && from->base == REGISTER_NONE && from->index == REGISTER_NONE;
        return is_address || (at->operation == OPERATION_MOVE && from->type == OPERAND_CONSTANT) ? from->number : 0;
    }
    return 0;
}

static uint64_t named_argument(struct activation *speaking, int position)
{
    int number = architecture.argument_registers[position];
    uint64_t value;
    if (activation_is_traceable(speaking) &&
        term_present_value(speaking, term_after(speaking, speaking->graph->root, cell_of_register(number)), WORD_SIZE,
                           &value))
        return value;
    struct activation *caller = activation_at(speaking->examination, speaking->depth + 1);
    bool leads_here = caller && callee_at(caller, caller->node)->address == speaking->graph->entry;
    return leads_here ? constant_set_before(caller, number) : 0;
}

// A function with "..." saves their registers first, and leaves those slots alone.
static bool saved_argument_read(struct activation *speaking, int position, uint64_t *value)
{
    const struct graph *graph = speaking->graph;
    struct term *entry = term_after(speaking, graph->root, cell_of_register(architecture.argument_registers[position]));
    size_t first = graph_node_at(graph, graph->entry);
    for (size_t node = first; node < graph->root && node < first + PROLOGUE_MAX; node++) {
        const struct instruction *at = &graph->code.items[node];
        uint64_t slot;
        if (at->operation == OPERATION_MOVE && operand_slot(speaking, node, at->operands, &slot) &&
            term_whole_source(speaking, operand_lift(speaking, node, &at->operands[1])) == entry)
            return target_read(speaking->examination->target, slot, value, sizeof *value);
    }
    return false;
}

static const char *message_read(struct activation *speaking, const struct speaker *speaker)
{
    struct examination *examination = speaking->examination;
    uint64_t address = named_argument(speaking, speaker->position), value;
    bool hides_values = examination->report->hides_values;
    if (hides_values && !address_is_among_constants(examination->target, address))
        return NULL;
    const char *text = target_string(examination->target, examination->arena, address, MESSAGE_MAX);
    if (!text || !speaker->is_format || hides_values)
        return text;
    struct format_arguments arguments = {0};
    for (int position = speaker->position + 1;
         position < ARGUMENT_REGISTER_COUNT && activation_is_traceable(speaking) &&
         saved_argument_read(speaking, position, &value);
         position++)
        VECTOR_PUSH(examination->arena, &arguments, value);
    return format_expand(examination->arena, examination->target, text, &arguments);
}

static const struct speaker *speaker_of(const struct frame *frame)
{
    for (const struct speaker *speaker = speakers; speaker < speakers + COUNT_OF(speakers); speaker++)
        if (text_equal(frame->function, speaker->function) && !frame->inlined && !frame->tail_call)
            return speaker;
    return NULL;
}

void examine_fatal_message(struct examination *examination)
{
    struct report *report = examination->report;
    const struct frames *frames = report_frames(report);
    const struct seen_signal *signal = &report->seen.signal;
    bool has_ended_itself = (signal->number == SIGABRT || signal->number == SIGTRAP) && signal->sender != SENDER_OTHER;
    if (!has_ended_itself || report->seen.abort.where || report->seen.exception.is_failure ||
        examination->target->is_private)
        return;
    // Code of the user's between the two may have failed for a reason of its own, as a handler of messages can.
    for (size_t i = 0; i < frames->count && i < INNER_FRAMES_MAX && &frames->items[i] != report->culprit; i++) {
        const struct speaker *speaker = speaker_of(&frames->items[i]);
        struct activation *speaking = speaker ? activation_at(examination, frames->items[i].depth) : NULL;
        const char *text = speaking ? message_read(speaking, speaker) : NULL;
        if (text && *text) {
            report->message = text_trim(report->arena, text);
            report->seen.fatal_message = (struct seen_fatal_message){report->witness, report->message};
            return;
        }
    }
}
