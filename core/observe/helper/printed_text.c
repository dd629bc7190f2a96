#include "core/observe/helper/printed_text.h"

#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/flow/slice/term_value.h"
#include "core/runtime/glibc/formats.h"
#include "core/stack/code.h"

#include <string.h>

enum { PIECE_MAX = 4096 };

#define UNKNOWN_PIECE "..."

// From `first` on, as far as they are known.
static struct format_arguments arguments_of(struct activation *activation, size_t call, int first)
{
    struct format_arguments arguments = {0};
    uint64_t value;
    for (int i = first; i < ARGUMENT_REGISTER_COUNT; i++) {
        struct term *passed = term_before(activation, call, cell_of_register(architecture.argument_registers[i]));
        if (!term_present_value(activation, passed, WORD_SIZE, &value))
            break;
        VECTOR_PUSH(activation->arena, &arguments, value);
    }
    return arguments;
}

static const char *string_at(struct activation *activation, uint64_t address, uint64_t limit)
{
    const char *text = target_string(activation->examination->target, activation->arena, address,
                                     limit < PIECE_MAX ? limit : PIECE_MAX);
    return text ? text : UNKNOWN_PIECE;
}

static const char *formatted_piece(struct activation *activation, size_t call, int position,
                                   struct printed_text *printed)
{
    struct format_arguments all = arguments_of(activation, call, position);
    if (!all.count)
        return UNKNOWN_PIECE;
    const char *format = string_at(activation, all.items[0], PIECE_MAX);
    struct conversions strings = format_pointer_conversions(activation->arena, format, false, 1);
    FOR_EACH (string, &strings)
        if ((size_t)string->position < all.count)
            VECTOR_PUSH(activation->arena, &printed->pointers, all.items[string->position]);
    VECTOR_PUSH(activation->arena, &printed->pointers, all.items[0]);
    return format_expand(activation->arena, activation->examination->target, format,
                         &(struct format_arguments){all.items + 1, all.count - 1, 0});
}

// `text` is an argument's position, and so is `size`, or it is 0.
static const char *plain_piece(struct activation *activation, size_t call, int text, int size,
                               struct printed_text *printed)
{
    struct format_arguments texts = arguments_of(activation, call, text), sizes = arguments_of(activation, call, size);
    if (!texts.count || (size && !sizes.count))
        return UNKNOWN_PIECE;
    VECTOR_PUSH(activation->arena, &printed->pointers, texts.items[0]);
    return string_at(activation, texts.items[0], size ? sizes.items[0] : PIECE_MAX);
}

// libstdc++'s string starts with the address of its text.
static const char *string_object_piece(struct activation *activation, size_t call, struct printed_text *printed)
{
    struct format_arguments objects = arguments_of(activation, call, 1);
    uint64_t text = objects.count ? target_word(activation->examination->target, objects.items[0]) : 0;
    VECTOR_PUSH(activation->arena, &printed->pointers, text);
    return string_at(activation, text, PIECE_MAX);
}

// Empty for a call that prints nothing, or nothing that is known of.
static const char *piece_of(struct activation *activation, size_t call, struct printed_text *printed)
{
    const char *symbol =
        code_destination(activation->examination->space, activation_instruction(activation, call)).symbol;
    const char *name = symbol ? name_as_called(activation->arena, symbol) : "";
    int flag_count = text_ends(symbol, "_chk");
    if (text_among(name, "printf warn warnx"))
        return formatted_piece(activation, call, flag_count, printed);
    if (text_among(name, "fprintf dprintf syslog err errx"))
        return formatted_piece(activation, call, 1 + flag_count, printed);
    if (text_among(name, "puts fputs perror"))
        return plain_piece(activation, call, 0, 0, printed);
    if (text_equal(name, "fwrite")) { // its size or its count is 1
        struct format_arguments sizes = arguments_of(activation, call, 1);
        return plain_piece(activation, call, 0, sizes.count && sizes.items[0] > 1 ? 1 : 2, printed);
    }
    if (text_equal(name, "write") || text_contains(symbol, "__ostream_insertIc"))
        return plain_piece(activation, call, 1, 2, printed);
    if (!text_starts(symbol, "_ZStls")) // operator<<
        return "";
    if (text_ends(symbol, "PKc"))
        return plain_piece(activation, call, 1, 0, printed);
    return text_contains(symbol, "__cxx1112basic_string") ? string_object_piece(activation, call, printed) : "";
}

struct printed_text printed_text_find(const struct site *site)
{
    struct printed_text printed = {.text = ""};
    struct activation *activation = site->activation;
    if (!activation_is_traceable(activation))
        return printed;
    for (size_t node = activation->node; node != activation->graph->root;
         node = activation->graph->nodes[node].dominator) {
        bool is_own_call = activation_instruction(activation, node)->operation == OPERATION_CALL &&
                           place_in_call(activation, node, site->place);
        if (is_own_call)
            printed.text = arena_printf(activation->arena, "%s%s", piece_of(activation, node, &printed), printed.text);
    }
    return printed;
}
