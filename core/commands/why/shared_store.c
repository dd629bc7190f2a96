#include "core/commands/why/shared_store.h"

#include "core/base/text.h"
#include "core/source/excerpt.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct neighbourhood {
    struct arena *arena;
    const struct excerpt *source;
    const struct store_sharing *sharing;
    int line;           // the compiler's
    const char *member; // the word's; empty if it is not known to be one
};

// A line that begins `cart->in.owner = `. All are NULL for any other line.
struct plain_assignment {
    const char *object; // "cart"
    const char *member; // "owner"; empty if there is none
    const char *value;  // the rest of the line
};

// What follows the last `.` or `->`, else nothing.
static const char *last_member(const char *expression)
{
    const char *name = expression + strlen(expression);
    while (name > expression && !strchr(".>", name[-1]))
        name--;
    return name > expression ? name : "";
}

static struct plain_assignment assignment_at(const struct neighbourhood *near, int line)
{
    const char *text = abs(line - near->line) <= NEIGHBOUR_LINES ? excerpt_line(near->source, line) : NULL;
    if (!text)
        return (struct plain_assignment){0};
    text += strspn(text, " \t*");
    size_t length = strcspn(text, " \t=(");
    const char *sign = text + length + strspn(text + length, " \t"), *target = arena_strndup(near->arena, text, length);
    if (sign[0] != '=' || sign[1] == '=')
        return (struct plain_assignment){0};
    return (struct plain_assignment){arena_strndup(near->arena, target, strcspn(target, "-.[")), last_member(target),
                                     sign + 1 + strspn(sign + 1, " \t")};
}

static bool has_own_store(const struct neighbourhood *near, int line)
{
    return line != near->line && near->sharing->has_own_store[line - near->line + NEIGHBOUR_LINES];
}

// As far as the names tell: it is not to a member of another name.
static bool may_assign_word(const struct neighbourhood *near, int line)
{
    const char *member = assignment_at(near, line).member;
    return member && !has_own_store(near, line) &&
           (!*member || !*near->member || strcspn(member, "[") < strlen(member) || text_equal(member, near->member));
}

struct lines VECTOR_OF(int);

static void line_move(struct report *crash, struct frame *culprit, int line)
{
    if (line == culprit->line)
        return;
    report_note(crash, "The optimiser made that store one instruction with line %d's.", culprit->line);
    culprit->line = line;
    culprit->column = 0;
}

static void line_withhold(struct report *crash, struct frame *culprit, const struct lines *lines)
{
    struct strings numbers = {0};
    FOR_EACH (line, lines)
        VECTOR_PUSH(crash->arena, &numbers, arena_printf(crash->arena, "%d", *line));
    report_note(crash, "The optimiser may have made one store of lines %s, and the code does not say which is meant.",
                strings_join(crash->arena, &numbers, " and "));
    culprit->line = culprit->column = 0;
}

// The statement is one of an unbroken run of assignments to the same object.
static void wide_store_place(struct report *crash, struct frame *culprit, const struct neighbourhood *near)
{
    const char *object = assignment_at(near, near->line).object;
    struct lines lines = {0};
    int first = near->line;
    while (object && text_equal(assignment_at(near, first - 1).object, object))
        first--;
    for (int line = first; object && text_equal(assignment_at(near, line).object, object); line++)
        if (may_assign_word(near, line))
            VECTOR_PUSH(near->arena, &lines, line);
    bool is_named = lines.count == 1 && text_equal(assignment_at(near, lines.items[0]).member, near->member);
    if (lines.count > 1)
        line_withhold(crash, culprit, &lines);
    else if (lines.count == 1 && (is_named || lines.items[0] == near->line))
        line_move(crash, culprit, lines.items[0]);
    else if (object || !excerpt_line(near->source, near->line))
        report_note(crash,
                    "That store was one instruction for several words, which may be those of neighbouring lines.");
}

static bool is_zero_literal(const char *value)
{
    return text_starts(value, "0;") || text_starts(value, "NULL;") || text_starts(value, "nullptr;");
}

// A number, an address, a string or a name in capitals.
static bool is_other_constant(const char *value)
{
    return value && !is_zero_literal(value) && !strpbrk(value, "?(") &&
           (isdigit((unsigned char)*value) || isupper((unsigned char)*value) || *value == '&' || *value == '"');
}

// The code has picked the zero of two constants. Returns which of two lines has that, or 0.
static int zero_line(const struct neighbourhood *near, int first, int second)
{
    const char *first_value = assignment_at(near, first).value, *second_value = assignment_at(near, second).value;
    if (is_zero_literal(first_value) && is_other_constant(second_value))
        return first;
    return is_zero_literal(second_value) && is_other_constant(first_value) ? second : 0;
}

static void branch_store_place(struct report *crash, struct frame *culprit, const struct neighbourhood *near)
{
    struct plain_assignment own = assignment_at(near, near->line);
    struct lines lines = {0};
    for (int line = near->line - NEIGHBOUR_LINES; line <= near->line + NEIGHBOUR_LINES; line++) {
        struct plain_assignment other = assignment_at(near, line);
        bool is_twin = other.member &&
                       (*other.member ? text_equal(other.member, own.member) || text_equal(other.member, near->member)
                                      : text_equal(other.object, own.object));
        if (line == near->line || (is_twin && line >= culprit->function_line && !has_own_store(near, line)))
            VECTOR_PUSH(near->arena, &lines, line);
    }
    bool is_zero_of_two = near->sharing->sort == STORE_TWO_CONSTANTS && !crash->word->value && lines.count == 2;
    int line = is_zero_of_two ? zero_line(near, lines.items[0], lines.items[1]) : 0;
    if (line)
        line_move(crash, culprit, line);
    else if (lines.count > 1)
        line_withhold(crash, culprit, &lines);
    else if (!excerpt_line(near->source, near->line))
        report_note(crash, "The optimiser may have joined that store with another branch's.");
}

void shared_store_place(struct report *crash, struct frame *culprit, const struct store_sharing *sharing)
{
    struct source_cache sources = {.arena = crash->arena};
    struct neighbourhood near = {crash->arena, excerpt_cached(crash->arena, &sources, culprit, NEIGHBOUR_LINES),
                                 sharing, culprit->line, last_member(crash->word->name ? crash->word->name : "")};
    if (sharing->sort == STORE_LINELESS) {
        report_note(crash, "The compiler has given that store no line. The code before it is from line %d.",
                    culprit->line);
        culprit->line = culprit->column = 0;
    } else if (sharing->sort == STORE_WIDE) {
        wide_store_place(crash, culprit, &near);
    } else {
        branch_store_place(crash, culprit, &near);
    }
}
