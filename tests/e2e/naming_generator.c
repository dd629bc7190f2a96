#include "tests/e2e/naming_generator.h"

#include "core/base/buffer.h"

enum { TYPES = 6, MEMBERS = 12, ROOTS_MAX = 5, ELEMENTS = 4 };
enum sort { NUMBER, LINK, LINKS, ROWS, NUMBERS, TEXT, CALLBACK, EMBEDDED, PADDING, SORTS };

struct field {
    enum sort sort;
    int type;
};

// A pointer to a struct, as the source spells it.
struct chain {
    const char *text;
    int type;
};

struct generator {
    uint64_t state;
    struct field fields[TYPES][MEMBERS];
    struct buffer out;

    // The case being written.
    int number, root_count;
    struct chain roots[ROOTS_MAX];
    struct strings live, null; // every pointer that has been given a value
    struct buffer parameters, arguments, locals, declarations, setup, handover;
};

static const char PRELUDE[] =
    "#include <stdlib.h>\n#include <string.h>\n#define OPAQUE __attribute__((noinline))\n"
    "#define FIELD(pointer, name) ((pointer)->name)\n#define LARGER(a, b) ((a) > (b) ? (a) : (b))\n"
    "void *volatile nothing, *volatile slots[8];\nvolatile long sink, one = 1;\n"
    "OPAQUE void *fresh(size_t size) { return slots[7] = calloc(4, size); }\n"
    "OPAQUE long mix(long a, long b) { return sink += a ^ b; }\n"
    "OPAQUE long peek(const void *p) { return sink += p != NULL; }\n"
    "OPAQUE long callback(long a) { return sink += a; }\n";

static int pick(struct generator *generator, int bound)
{
    return (int)random_below(&generator->state, (uint64_t)bound);
}

static void type_write(struct generator *generator, int type)
{
    static const char *const numbers[] = {"char", "short", "int", "unsigned", "long"};
    struct buffer *out = &generator->out;
    buffer_printf(out, "struct s%d {\n", type);
    int turn = pick(generator, MEMBERS);
    for (int i = 0; i < MEMBERS; i++) {
        // Each sort is there at least once.
        int slot = (i * 5 + turn) % MEMBERS;
        struct field field = {slot < SORTS ? slot : pick(generator, LINK + 1), pick(generator, TYPES)};
        if (field.sort == EMBEDDED)
            field = type ? (struct field){EMBEDDED, pick(generator, type)} : (struct field){NUMBER, 0};
        generator->fields[type][i] = field;
        if (field.sort == NUMBER)
            buffer_printf(out, "    %s m%d;\n", numbers[pick(generator, COUNT_OF(numbers))], i);
        else if (field.sort == LINK || field.sort == ROWS || field.sort == EMBEDDED)
            buffer_printf(out, "    struct s%d %sm%d;\n", field.type, field.sort == EMBEDDED ? "" : "*", i);
        else if (field.sort == LINKS)
            buffer_printf(out, "    struct s%d *m%d[%d];\n", field.type, i, ELEMENTS);
        else if (field.sort == CALLBACK)
            buffer_printf(out, "    long (*m%d)(long);\n", i);
        else if (field.sort == PADDING)
            buffer_printf(out, "    char m%d[%d];\n", i, 1 + pick(generator, pick(generator, 6) ? 40 : 90000));
        else
            buffer_printf(out, "    %s *m%d;\n", field.sort == TEXT ? "char" : "int", i);
    }
    buffer_add(out, "};\n");
}

// One spelling for each element, so that equal text means the same place. `i` is 1.
static const char *index_pick(struct generator *generator)
{
    static const char *const indexes[ELEMENTS] = {"0", "i", "i + 1", "3"};
    return indexes[pick(generator, ELEMENTS)];
}

// A member of this sort, perhaps inside an embedded struct. `owner` ends in "->" or ".".
static struct chain member_pick(struct generator *generator, const char *owner, int type, enum sort sort)
{
    for (;;) {
        int i = pick(generator, MEMBERS);
        struct field field = generator->fields[type][i];
        if (field.sort == sort)
            return (struct chain){format("%sm%d", owner, i), field.type};
        if (field.sort == EMBEDDED && !pick(generator, 3))
            return member_pick(generator, format("%sm%d.", owner, i), field.type, sort);
    }
}

static struct chain member_of(struct generator *generator, struct chain owner, enum sort sort)
{
    return member_pick(generator, format("%s->", owner.text), owner.type, sort);
}

// Gives the place a value, or NULL without one. Fails if it already has the opposite.
static bool place_set(struct generator *generator, const char *place, const char *value)
{
    struct strings *same = value ? &generator->live : &generator->null;
    if (strings_contain(value ? &generator->null : &generator->live, place))
        return false;
    if (!strings_contain(same, place))
        buffer_printf(&generator->setup, "    %s = %s;\n", place, value ? value : "nothing");
    strings_add_once(test_arena(), same, place);
    return true;
}

static bool place_fill(struct generator *generator, const char *place)
{
    return place_set(generator, place, format("fresh(sizeof *%s)", place));
}

static struct chain root_add(struct generator *generator)
{
    int type = pick(generator, TYPES), index = generator->root_count++, way = pick(generator, 4);
    const char *name = way ? format("%c%d", way == 1 ? 'l' : 'a', index) : format("g%d_%d", generator->number, index);
    buffer_printf(way ? &generator->declarations : &generator->out, "struct s%d *%s;\n", type, name);
    if (way == 1) {
        buffer_printf(&generator->handover, "    slots[%d] = %s;\n", index, name);
        buffer_printf(&generator->locals, "    struct s%d *%s = slots[%d];\n", type, name, index);
    } else if (way) {
        buffer_printf(&generator->parameters, ", struct s%d *%s", type, name);
        buffer_printf(&generator->arguments, ", %s", name);
    }
    return generator->roots[index] = (struct chain){name, type};
}

// Every link but the last is live. Chains often share their start.
static struct chain chain_pick(struct generator *generator)
{
    int index = pick(generator, ROOTS_MAX);
    struct chain chain = index < generator->root_count ? generator->roots[index] : root_add(generator);
    for (int steps = pick(generator, 4); steps && place_fill(generator, chain.text); steps--) {
        enum sort sort = pick(generator, 2) ? LINK : LINKS + pick(generator, 2);
        struct chain next = member_of(generator, chain, sort);
        if (sort == LINKS)
            next.text = format("%s[%s]", next.text, index_pick(generator));
        else if (sort == ROWS && place_fill(generator, next.text))
            next = member_pick(generator, format("%s[%s].", next.text, index_pick(generator)), next.type, LINK);
        chain = next;
    }
    return chain;
}

// Its text is NULL if the links that have their values already leave no such chain.
static struct chain chain_find(struct generator *generator, bool is_live)
{
    for (int tries = 0; tries < 1000; tries++) {
        struct chain chain = chain_pick(generator);
        if (is_live ? place_fill(generator, chain.text) : place_set(generator, chain.text, NULL))
            return chain;
    }
    return (struct chain){0};
}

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
    switch (pick(generator, is_live ? 12 : 6)) {
    case 0:
        return format("(%s ? %s : 0)", chain.text, read);
    case 1:
        return format("(%s && %s)", chain.text, read);
    case 2:
        return format("(%s == NULL || %s > 2)", chain.text, read);
    case 3:
        return format("peek(%s)", chain.text);
    case 4:
        return format("(long)sizeof(%s)", read);
    case 5:
        return format("(i > 1 ? %s : 1)", read);
    default:
        return read;
    }
}

struct fault {
    const char *expression, *term;
    bool is_assignable;
};

static struct fault fault_pick(struct generator *generator)
{
    int way = pick(generator, 12);
    struct chain chain = chain_find(generator, way < 5);
    if (way >= 5) {
        // The fault may come in the middle of a chain.
        struct chain last = pick(generator, 3) ? chain : member_of(generator, chain, LINK);
        return (struct fault){chain.text, number_read(generator, last), true};
    }
    static const enum sort sorts[] = {NUMBERS, NUMBERS, CALLBACK, TEXT, NUMBER};
    const char *member = member_of(generator, chain, sorts[way]).text;
    const char *terms[] = {format("*%s", member), format("%s[%s]", member, index_pick(generator)),
                           format("%s(i)", member), format("(long)strlen(%s)", member),
                           format("(i + 99) %s %s", pick(generator, 2) ? "/" : "%", member)};
    return (struct fault){member, terms[way], way < 2};
}

static const char *statement_make(struct generator *generator, struct fault fault)
{
    const char *first = innocent_term(generator), *second = innocent_term(generator);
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

static struct generated_case case_write(struct generator *generator, int number)
{
    generator->number = number;
    generator->root_count = 0;
    generator->live = generator->null = (struct strings){0};
    generator->parameters = buffer_in(test_arena());
    generator->arguments = buffer_in(test_arena());
    generator->locals = buffer_in(test_arena());
    generator->declarations = buffer_in(test_arena());
    generator->setup = buffer_in(test_arena());
    generator->handover = buffer_in(test_arena());
    struct fault fault = fault_pick(generator);
    const char *statement = statement_make(generator, fault);
    buffer_printf(&generator->out, "OPAQUE long case%d(long i%s)\n{\n%s    %s\n    return sink;\n}\n", number,
                  generator->parameters.text, generator->locals.text, statement);
    buffer_printf(&generator->out, "void run%d(long i)\n{\n%s%s%s    sink = case%d(i%s);\n}\n", number,
                  generator->declarations.text, generator->setup.text, generator->handover.text, number,
                  generator->arguments.text);
    return (struct generated_case){fault.expression, statement};
}

struct generated_program program_generate(uint64_t seed, int case_count)
{
    struct generator generator = {.state = seed, .out = buffer_in(test_arena())};
    struct generated_program program = {0};
    buffer_add(&generator.out, PRELUDE);
    for (int type = 0; type < TYPES; type++)
        type_write(&generator, type);
    for (int number = 0; number < case_count; number++)
        VECTOR_PUSH(test_arena(), &program.cases, case_write(&generator, number));
    buffer_add(&generator.out, "void (*const runs[])(long) = {");
    for (int number = 0; number < case_count; number++)
        buffer_printf(&generator.out, "run%d, ", number);
    buffer_add(&generator.out, "};\nint main(int argc, char **argv) { runs[atoi(argv[argc - 1])](one); }\n");
    program.source = generator.out.text;
    return program;
}
