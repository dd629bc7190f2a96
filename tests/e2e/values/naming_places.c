// The generated programs' types, and the pointers that can be spelled with them.
#include "tests/e2e/values/naming_parts.h"

// @ stands for the struct, $ for the member or its spelling so far, and # for an index.
static const struct {
    const char *declaration, *use;
} HOLDERS[] = {
    {"std::vector<@ *> $ = std::vector<@ *>(4);", "$[#]"},
    {"std::vector<@ *> $ = std::vector<@ *>(4);", "$.at(#)"},
    {"std::vector<@ *> $ = std::vector<@ *>(4);", "$.front()"},
    {"std::vector<@ *> $ = std::vector<@ *>(4);", "$.back()"},
    {"std::array<@ *, 4> ${};", "$[#]"},
    {"std::deque<@ *> $ = std::deque<@ *>(4);", "$[#]"},
    {"std::map<long, @ *> ${{1, nullptr}};", "$.at(i)"},
    {"std::optional<@ *> ${nullptr};", "(*$)"},
    {"std::unique_ptr<@> $;", "$"},
    {"std::shared_ptr<@> $;", "$"},
    {"@ *$; @ *$_() const { return $; }", "$_()"},
};

static const char *pattern_fill(const char *pattern, int type, const char *name)
{
    return text_replace(test_arena(), text_replace(test_arena(), pattern, "@", format("s%d", type)), "$", name);
}

static const char *field_declaration(struct generator *generator, struct field field)
{
    static const char *const numbers[] = {"char $;", "short $;", "int $;", "unsigned $;", "long $;"};
    static const char *const others[SORTS] = {
        [LINK] = "struct @ *$;", [LINKS] = "struct @ *$[4];",     [ROWS] = "struct @ *$;",   [NUMBERS] = "int *$;",
        [TEXT] = "char *$;",     [CALLBACK] = "long (*$)(long);", [EMBEDDED] = "struct @ $;"};
    if (field.sort == NUMBER)
        return numbers[pick(generator, COUNT_OF(numbers))];
    if (field.sort == PADDING)
        return format("char $[%d];", 1 + pick(generator, pick(generator, 6) ? 40 : 90000));
    return field.sort == HELD ? HOLDERS[field.holder].declaration : others[field.sort];
}

static void type_write(struct generator *generator, int type)
{
    buffer_printf(&generator->out, "struct s%d {\n", type);
    int turn = pick(generator, MEMBERS);
    for (int i = 0; i < MEMBERS; i++) {
        // Each sort is there at least once.
        static const enum sort common[] = {NUMBER, LINK, HELD};
        int slot = (i * 5 + turn) % MEMBERS;
        struct field field = {.sort = slot < SORTS ? (enum sort)slot : common[pick(generator, COUNT_OF(common))]};
        field.type = pick(generator, TYPES);
        field.holder = pick(generator, COUNT_OF(HOLDERS));
        if (field.sort == HELD && !generator->is_cxx)
            field.sort = LINK;
        if (field.sort == EMBEDDED)
            field = type ? (struct field){EMBEDDED, pick(generator, type), 0} : (struct field){NUMBER, 0, 0};
        generator->fields[type][i] = field;
        buffer_printf(&generator->out, "    %s\n",
                      pattern_fill(field_declaration(generator, field), field.type, format("m%d", i)));
    }
    buffer_add(&generator->out, "};\n");
}

void types_write(struct generator *generator)
{
    for (int type = 0; type < TYPES; type++)
        buffer_printf(&generator->out, "struct s%d;\n", type);
    for (int type = 0; type < TYPES; type++)
        type_write(generator, type);
}

// One spelling for each element, so that equal text means the same place. `i` is 1.
const char *index_pick(struct generator *generator)
{
    static const char *const indexes[ELEMENTS] = {"0", "i", "i + 1", "3"};
    return indexes[pick(generator, ELEMENTS)];
}

struct chain member_pick(struct generator *generator, const char *owner, int type, enum sort sort)
{
    for (;;) {
        int i = pick(generator, MEMBERS);
        struct field field = generator->fields[type][i];
        const char *member = format("%sm%d", owner, i);
        if (field.sort == sort && sort == HELD)
            member = text_replace(test_arena(), pattern_fill(HOLDERS[field.holder].use, 0, member), "#",
                                  index_pick(generator));
        if (field.sort == sort)
            return (struct chain){member, field.type};
        if (field.sort == EMBEDDED && !pick(generator, 3))
            return member_pick(generator, format("%s.", member), field.type, sort);
    }
}

struct chain member_of(struct generator *generator, struct chain owner, enum sort sort)
{
    return member_pick(generator, format("%s->", owner.text), owner.type, sort);
}

// Gives the place an object, or NULL. Fails if it already has the opposite.
static bool place_set(struct generator *generator, const char *place, bool is_live)
{
    struct draft *draft = &generator->draft;
    struct strings *same = is_live ? &draft->live : &draft->null;
    if (strings_contain(is_live ? &draft->null : &draft->live, place))
        return false;
    const char *without_getters = text_replace(test_arena(), place, "_()", "");
    if (!strings_contain(same, place))
        buffer_printf(&draft->setup, "    %s(%s);\n", is_live ? "FILL" : "EMPTY", without_getters);
    strings_add_once(test_arena(), same, place);
    return true;
}

static struct chain argument_add(struct draft *draft, int type, const char *declaration, const char *value,
                                 const char *name)
{
    buffer_printf(&draft->declarations, "    %s = %s;\n", pattern_fill(declaration, type, name),
                  pattern_fill(value, type, name));
    buffer_printf(&draft->parameters, ", %s", pattern_fill(declaration, type, name));
    buffer_printf(&draft->arguments, ", %s", name);
    return (struct chain){name, type};
}

static struct chain cxx_root_add(struct generator *generator, int type, const char *name)
{
    struct draft *draft = &generator->draft;
    switch (pick(generator, 5)) {
    case 0:
        argument_add(draft, type, "@ &$", "*new @()", name);
        return member_pick(generator, format("%s.", name), type, LINK);
    case 1:
        argument_add(draft, type, "std::vector<@ *>::iterator $", "(new std::vector<@ *>(4))->begin()", name);
        return (struct chain){format("(*%s)", name), type};
    case 2:
        argument_add(draft, type, "std::map<int, @ *>::iterator $", "(new std::map<int, @ *>{{1, nullptr}})->begin()",
                     name);
        return (struct chain){format("%s->second", name), type};
    case 3:
        return argument_add(draft, type, "std::unique_ptr<@> &$", "*new std::unique_ptr<@>", name);
    default:
        buffer_printf(&draft->members, "    s%d *%s;\n", type, name);
        buffer_printf(&draft->declarations, "    auto &%s = self%d.%s;\n", name, draft->number, name);
        return (struct chain){name, type};
    }
}

static struct chain root_add(struct generator *generator)
{
    struct draft *draft = &generator->draft;
    int type = pick(generator, TYPES), index = draft->root_count++, way = pick(generator, generator->is_cxx ? 8 : 4);
    struct chain root = {format("a%d", index), type};
    if (way == 0) {
        root.text = format("g%d_%d", draft->number, index);
        buffer_printf(&generator->out, "struct s%d *%s;\n", type, root.text);
    } else if (way == 1) {
        buffer_printf(&draft->declarations, "    struct s%d *%s;\n", type, root.text);
        buffer_printf(&draft->handover, "    slots[%d] = %s;\n", index, root.text);
        buffer_printf(&draft->locals, "    struct s%d *%s = (struct s%d *)slots[%d];\n", type, root.text, type, index);
    } else if (way < 4) {
        argument_add(draft, type, "struct @ *$", "0", root.text);
    } else {
        root = cxx_root_add(generator, type, root.text);
    }
    return draft->roots[index] = root;
}

// Every link but the last is live. Chains often share their start.
static struct chain chain_pick(struct generator *generator)
{
    static const enum sort sorts[] = {LINK, LINK, LINKS, ROWS, HELD, HELD, HELD};
    int index = pick(generator, ROOTS_MAX);
    struct chain chain = index < generator->draft.root_count ? generator->draft.roots[index] : root_add(generator);
    for (int steps = pick(generator, 4); steps && place_set(generator, chain.text, true); steps--) {
        enum sort sort = sorts[pick(generator, generator->is_cxx ? (int)COUNT_OF(sorts) : 4)];
        struct chain next = member_of(generator, chain, sort);
        if (sort == LINKS)
            next.text = format("%s[%s]", next.text, index_pick(generator));
        else if (sort == ROWS && place_set(generator, next.text, true))
            next = member_pick(generator, format("%s[%s].", next.text, index_pick(generator)), next.type, LINK);
        chain = next;
    }
    return chain;
}

struct chain chain_find(struct generator *generator, bool is_live)
{
    for (int tries = 0; tries < 1000; tries++) {
        struct chain chain = chain_pick(generator);
        if (place_set(generator, chain.text, is_live))
            return chain;
    }
    return (struct chain){0};
}

struct chain row_chain_find(struct generator *generator)
{
    struct chain owner = chain_find(generator, true);
    if (!owner.text)
        return owner;
    struct chain rows = member_of(generator, owner, ROWS), link = member_pick(generator, ".", rows.type, LINK);
    bool is_set = place_set(generator, rows.text, true) &&
                  place_set(generator, format("%s[0]%s", rows.text, link.text), true) &&
                  place_set(generator, format("%s[i]%s", rows.text, link.text), true) &&
                  place_set(generator, format("%s[i + 1]%s", rows.text, link.text), false);
    return (struct chain){is_set ? format("%s[n]%s", rows.text, link.text) : NULL, link.type};
}
