#include "core/commands/why/shared_store.h"

#include "core/base/text.h"
#include "core/flow/slice/lift.h"
#include "core/flow/slice/merged_tails.h"
#include "core/flow/slice/returns.h"
#include "core/source/file.h"

#include <ctype.h>
#include <string.h>

// Lines of code, either side of the compiler's.
enum { NEIGHBOURS = 6 };

// For a line that begins `cart->in.owner = `. The texts are NULL for any other.
struct line_assignment {
    int line;
    const char *object; // "cart"
    const char *member; // "owner"; empty if there is none, or an index follows it
    bool is_of_zero, is_of_other_constant;
    bool has_own_store; // so it is not the shared one
};

struct neighbourhood {
    struct report *crash;
    struct frame *frame;
    const char *member; // the word's; empty if it is not known to be one
    bool has_source;
    struct line_assignment lines[2 * NEIGHBOURS + 1], *own;
};

struct assignments_found VECTOR_OF(const struct line_assignment *);

static struct line_assignment assignment_read(struct source_file *source, int line)
{
    struct tokens tokens = source_tokens(source, line);
    size_t first = 0;
    while (token_is(&tokens, first, "*"))
        first++;
    size_t sign = first + 1;
    while (sign < tokens.count && !token_is(&tokens, sign, "= (") && !tokens.items[sign].follows_space)
        sign++;
    bool is_plain = token_is_word(&tokens, sign - 1) || token_is(&tokens, sign - 1, "]");
    if (!token_is_word(&tokens, first) || !token_is(&tokens, sign, "=") || !is_plain)
        return (struct line_assignment){.line = line};
    struct tokens value = {tokens.items + sign + 1, tokens.count - sign - 1, 0};
    unsigned char start = value.count ? (unsigned char)*value.items->text : 0;
    bool is_zero = token_is(&value, 0, "0 NULL nullptr") && token_is(&value, 1, ";");
    bool is_constant =
        !tokens_have(&value, "? (") && (isdigit(start) || isupper(start) || start == '&' || start == '"');
    const char *member = token_is(&tokens, sign - 2, ". ->") ? tokens.items[sign - 1].text : "";
    return (struct line_assignment){line, tokens.items[first].text, member, is_zero, is_constant && !is_zero, false};
}

static void neighbours_read(struct neighbourhood *near, const struct activation *activation)
{
    struct source_file *source = source_of(near->crash, near->frame);
    const char *name = near->crash->word->name ? near->crash->word->name : "", *member = name + strlen(name);
    while (member > name && !strchr(".>", member[-1]))
        member--;
    near->member = member > name && !strchr(member, '[') ? member : "";
    near->has_source = source;
    near->own = &near->lines[NEIGHBOURS];
    *near->own = assignment_read(source, near->frame->line);
    for (int step = -1; step <= 1; step += 2)
        for (int i = 1, line = near->frame->line; i <= NEIGHBOURS && (line = source_next_code(source, line, step)); i++)
            near->own[i * step] = assignment_read(source, line);
    const struct place *own = activation_places(activation, activation->node)->items;
    for (size_t node = 0; own && node < activation->graph->root; node++) {
        const struct instruction *at = activation_instruction(activation, node);
        bool is_other_store = instruction_stored_operand(at) &&
                              instruction_last_part(at) != activation_instruction(activation, activation->node);
        const struct place *place = is_other_store ? place_in_call(activation, node, own) : NULL;
        for (struct line_assignment *other = near->lines; place && other <= near->own + NEIGHBOURS; other++)
            other->has_own_store |= other != near->own && other->line == place->line;
    }
}

static void line_move(const struct neighbourhood *near, int line)
{
    if (line == near->frame->line)
        return;
    report_note(near->crash, "The optimiser made that store one instruction with line %d's.", near->frame->line);
    near->frame->line = line;
    near->frame->column = 0;
}

static void line_withhold(const struct neighbourhood *near, const struct assignments_found *found)
{
    struct arena *arena = near->crash->arena;
    struct strings numbers = {0};
    FOR_EACH (assignment, found)
        VECTOR_PUSH(arena, &numbers, arena_printf(arena, "%d", (*assignment)->line));
    report_note(near->crash,
                "The optimiser may have made one store of lines %s, and the code does not say which is meant.",
                strings_join(arena, &numbers, " and "));
    near->frame->line = near->frame->column = 0;
}

// The statement is one of an unbroken run of assignments to the same object.
static void wide_store_place(const struct neighbourhood *near)
{
    const char *object = near->own->object;
    struct assignments_found found = {0};
    const struct line_assignment *at = near->own;
    while (object && at > near->lines && text_equal(at[-1].object, object))
        at--;
    for (; object && at <= near->own + NEIGHBOURS && text_equal(at->object, object); at++)
        if (!at->has_own_store && (!*at->member || !*near->member || text_equal(at->member, near->member)))
            VECTOR_PUSH(near->crash->arena, &found, at);
    bool is_named = found.count == 1 && *near->member && text_equal(found.items[0]->member, near->member);
    if (found.count > 1)
        line_withhold(near, &found);
    else if (is_named || (found.count && found.items[0] == near->own))
        line_move(near, found.items[0]->line);
    else if (object || !near->has_source)
        report_note(near->crash,
                    "That store was one instruction for several words, which may be those of neighbouring lines.");
}

static bool is_twin(const struct neighbourhood *near, const struct line_assignment *other)
{
    if (!other->object || other->has_own_store || other->line < near->frame->function_line)
        return false;
    return *other->member ? text_equal(other->member, near->own->member) || text_equal(other->member, near->member)
                          : text_equal(other->object, near->own->object);
}

// Where the code picks one of two constants, the one that was stored tells the line.
static void branch_store_place(const struct neighbourhood *near, bool picks_constant)
{
    struct assignments_found found = {0};
    for (const struct line_assignment *at = near->lines; at <= near->own + NEIGHBOURS; at++)
        if (at == near->own || is_twin(near, at))
            VECTOR_PUSH(near->crash->arena, &found, at);
    for (size_t i = 0; picks_constant && !near->crash->word->value && found.count == 2 && i < 2; i++) {
        if (found.items[i]->is_of_zero && found.items[1 - i]->is_of_other_constant) {
            line_move(near, found.items[i]->line);
            return;
        }
    }
    if (found.count > 1)
        line_withhold(near, &found);
    else if (!near->has_source)
        report_note(near->crash, "The optimiser may have joined that store with another branch's.");
}

// The join or selection that a move's value comes from, or NULL.
static struct term *stored_choice(struct activation *activation, const struct instruction *store)
{
    size_t node = (size_t)(store - activation->graph->code.items);
    struct term *source = term_source(activation, operand_lift(activation, node, &store->operands[1])).term;
    return store->operation == OPERATION_MOVE && (source->sort == TERM_SELECT || source->sort == TERM_JOIN) ? source
                                                                                                            : NULL;
}

static bool is_choice_of_constants(struct activation *activation, const struct term *choice)
{
    return choice && choice->sort == TERM_SELECT &&
           term_source(activation, choice->parts[0]).term->sort == TERM_CONSTANT &&
           term_source(activation, choice->parts[1]).term->sort == TERM_CONSTANT;
}

void shared_store_place(struct report *crash, struct activation *activation, struct frame *frame)
{
    if (!activation_is_traceable(activation) || !activation_is_optimised(activation, activation->node))
        return;
    const struct instruction *store = instruction_first_part(activation_instruction(activation, activation->node));
    const struct operand *operand = instruction_stored_operand(store);
    const struct places *places = activation_places(activation, activation->node);
    if (places->count && places->items[0].is_line_guessed) {
        report_note(crash, "The compiler has given that store no line. The code before it is from line %d.",
                    frame->line);
        frame->line = frame->column = 0;
        return;
    }
    struct neighbourhood near = {crash, .frame = frame};
    neighbours_read(&near, activation);
    bool stores_pair = store->operands[OPERANDS_MAX - 1].is_written;
    const struct term *choice = stored_choice(activation, store);
    if (stores_pair || (operand && operand->size > (unsigned)crash->word->size))
        wide_store_place(&near);
    else if (operand && (choice || node_may_be_merged(activation, activation->node)))
        branch_store_place(&near, is_choice_of_constants(activation, choice));
}
