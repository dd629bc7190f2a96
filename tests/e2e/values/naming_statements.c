// The statement that faults: one guilty term among innocent ones, many of which mention a NULL.
#include "tests/e2e/values/naming_parts.h"

struct fault {
    const char *expression, *term;
    bool is_assignable, is_in_rows;
};

static const char *number_read(struct generator *generator, struct chain chain)
{
    int way = pick(generator, 24);
    if (way == 0)
        return format("FIELD(%s, %s)", chain.text, member_pick(generator, "", chain.type, NUMBER).text);
    if (way < 3)
        return member_pick(generator, format("(*%s).", chain.text), chain.type, NUMBER).text;
    if (way < 5)
        return format("%s[0]", member_of(generator, chain, PADDING).text);
    return member_of(generator, chain, NUMBER).text;
}

static const char *innocent_term(struct generator *generator)
{
    bool is_live = pick(generator, 2);
    struct chain chain = chain_find(generator, is_live);
    if (!chain.text)
        return "i";
    const char *read = number_read(generator, chain);
    switch (pick(generator, is_live ? 16 : 8)) {
    case 0:
        return format("(%s ? %s : 0)", chain.text, read);
    case 1:
        return format("(%s && %s)", chain.text, read);
    case 2:
        return format("(%s == NULL || %s > 2)", chain.text, read);
    case 3:
        return format("peek(RAW(%s))", chain.text);
    case 4:
        return format("(long)sizeof(%s)", read);
    case 5:
        return format("(i > 1 ? %s : 1)", read);
    case 6:
        return format("(i == '\"' ? %s : '/')", read);
    case 7:
        return format("((spare = RAW(%s)) != NULL)", chain.text);
    case 8:
        return format("(signed char)%s", read);
    case 9:
        return format("(%s == '(')", read);
    default:
        return read;
    }
}

static struct fault null_read(struct generator *generator, struct chain chain)
{
    struct chain used = chain;
    int way = pick(generator, 12);
    const char *raw = generator->draft.carried_type || !generator->is_cxx ? chain.text : format("RAW(%s)", chain.text);
    if (way == 0)
        used.text = format("((struct s%d *)(void *)%s)", chain.type, raw);
    if (way == 1) {
        buffer_printf(&generator->draft.locals, "    struct s%d *step;\n", chain.type);
        used.text = format("(step = %s)", raw);
        generator->draft.expected.other_expression = "step";
    }
    // The fault may come in the middle of a chain.
    if (!pick(generator, 3))
        used = member_of(generator, used, LINK);
    return (struct fault){.expression = chain.text, number_read(generator, used), true};
}

static struct fault carried_fault(struct generator *generator)
{
    struct draft *draft = &generator->draft;
    int way = pick(generator, 8), type = pick(generator, TYPES);
    draft->carried_type = way == 0 ? "long" : way == 1 ? "char *" : format("struct s%d *", type);
    if (way < 2)
        return (struct fault){.expression = "bad", way ? "(long)strlen(bad)" : "(i + 99) / bad", false};
    return null_read(generator, (struct chain){"bad", type});
}

// What is zero only once it has been cast must not be called zero.
static struct fault cast_fault(struct generator *generator)
{
    bool is_fraction = pick(generator, 2);
    const char *cast = is_fraction ? "(int)ratio" : "(signed char)wide";
    buffer_add(&generator->draft.locals, is_fraction ? "    double ratio = 0.5 * i;\n" : "    long wide = 256 * i;\n");
    return (struct fault){.expression = cast, format("(i + 99) / %s", cast), false};
}

// Real code has set the place on one of two ways, or just before, or hands a member's address to an inlined function.
static struct fault reshaped_null_read(struct generator *generator, struct chain chain)
{
    struct draft *draft = &generator->draft;
    const char *place = text_replace(test_arena(), chain.text, "_()", "");
    int way = pick(generator, 8);
    if (way == 0) {
        draft->refill = format("if (one > 5) FILL(%s);", place);
        draft->expected.is_unprovable = true;
    }
    if (way == 1 && !generator->is_cxx && text_contains(place, "->"))
        draft->store = format("%s = lookup(i);", place);
    if (way != 2)
        return null_read(generator, chain);
    draft->expected.other_expression = "bytes";
    return (struct fault){.expression = chain.text,
                          format("first_byte(%s)", member_of(generator, chain, PADDING).text)};
}

static struct fault fault_pick(struct generator *generator)
{
    if (!pick(generator, 100))
        return cast_fault(generator);
    if (pick(generator, 5) < 2)
        return carried_fault(generator);
    struct chain row = pick(generator, 12) ? (struct chain){0} : row_chain_find(generator);
    if (row.text)
        return (struct fault){.expression = row.text, number_read(generator, row), .is_in_rows = true};
    int way = pick(generator, 12);
    struct chain chain = chain_find(generator, way < 5);
    if (way >= 5)
        return reshaped_null_read(generator, chain);
    static const enum sort sorts[] = {NUMBERS, NUMBERS, CALLBACK, TEXT, NUMBER};
    const char *member = member_of(generator, chain, sorts[way]).text;
    const char *terms[] = {format("*%s", member), format("%s[%s]", member, index_pick(generator)),
                           format("%s(i)", member), format("(long)strlen(%s)", member),
                           format("(i + 99) %s %s", pick(generator, 2) ? "/" : "%", member)};
    return (struct fault){.expression = member, terms[way], way < 2};
}

static const char *statement_around(struct generator *generator, struct fault fault)
{
    const char *first = innocent_term(generator), *second = innocent_term(generator);
    if (fault.is_in_rows)
        return format("for (long n = 0; n < i + 3; n++) sink += %s + %s;", first, fault.term);
    int way = pick(generator, 10);
    if (way < 2 && fault.is_assignable)
        return format("%s %s %s + %s;", fault.term, way ? "+=" : "=", first, second);
    const char *terms[] = {first, second, innocent_term(generator)};
    terms[pick(generator, COUNT_OF(terms))] = fault.term;
    switch (way) {
    case 2:
        return format("sink = mix(%s, %s) + %s;", terms[0], terms[1], terms[2]);
    case 3:
        return format("if (%s + %s > %s) sink = 1;", terms[0], terms[1], terms[2]);
    case 4:
        return format("for (long k = 0; k < i; k++) sink += %s + %s - %s;", terms[0], terms[1], terms[2]);
    case 5:
        return format("sink = %s +\n        %s +\n        %s;", terms[0], terms[1], terms[2]);
    case 6:
        return format("sink = %s; sink = %s; sink = %s;", terms[0], terms[1], terms[2]);
    case 7:
        return format("sink = %s;\n    sink = %s;\n    sink = %s;", terms[0], terms[1], terms[2]);
    case 8:
        return format("sink = LARGER(%s, %s) + %s;", terms[0], terms[1], terms[2]);
    default:
        return format("sink = %s + %s + %s;", terms[0], terms[1], terms[2]);
    }
}

void statement_make(struct generator *generator)
{
    struct fault fault = fault_pick(generator);
    generator->draft.expected.expression = fault.expression;
    generator->draft.expected.statement = statement_around(generator, fault);
}
