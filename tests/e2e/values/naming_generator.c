// The functions around each statement: where a bad value is made, and the calls that carry it there.
#include "tests/e2e/values/naming_parts.h"

#include <string.h>

enum { CALLS_MAX = 4 };

static const char C_PRELUDE[] = "#define FILL(place) ((place) = fresh(sizeof *(place)))\n"
                                "#define EMPTY(place) ((place) = nothing)\n"
                                "#define RAW(pointer) (pointer)\n";

static const char CXX_PRELUDE[] =
    "#include <array>\n#include <deque>\n#include <map>\n#include <memory>\n#include <optional>\n#include <vector>\n"
    "template <class T> OPAQUE T *objects() { return new T[4](); }\n"
    "template <class T> void FILL(T *&place) { place = objects<T>(); }\n"
    "template <class P> OPAQUE void FILL(P &place) { place.reset(objects<typename P::element_type>()); }\n"
    "template <class T> void EMPTY(T *&place) { place = (T *)nothing; }\n"
    "template <class P> void EMPTY(P &) {}\n"
    "template <class T> T *RAW(T *pointer) { return pointer; }\n"
    "template <class P> auto RAW(const P &pointer) -> decltype(pointer.get()) { return pointer.get(); }\n"
    "std::vector<void *> list(4);\nstd::map<long, void *> table{{1, nullptr}};\n";

static const char PRELUDE[] =
    "#include <stdlib.h>\n#include <string.h>\n#define OPAQUE __attribute__((noinline))\n"
    "#define FIELD(pointer, name) ((pointer)->name)\n#define LARGER(a, b) ((a) > (b) ? (a) : (b))\n"
    "void *volatile nothing, *volatile slots[8];\nconst void *spare;\nlong spacious[99999];\nvolatile long sink, one = "
    "1;\n"
    "struct box { long count; void *item, *items[4]; } boxes[2], *box = boxes;\n"
    "OPAQUE void *fresh(size_t size) { return slots[7] = calloc(4, size); }\n"
    "OPAQUE void *lookup(long key) { sink += key; return nothing; }\n"
    "OPAQUE long counted(long key) { sink += key; return one - 1; }\n"
    "OPAQUE void wipe(void *word) { memset(word, (int)one - 1, 8); }\n"
    "OPAQUE long mix(long a, long b) { return sink += a ^ b; }\n"
    "static inline long first_byte(const char *bytes) { return *bytes; }\n"
    "static inline void *found(long key)\n{\n    for (long k = 0; k < key + 2; k++)\n        if (box->items[k])\n"
    "            return box->items[k];\n    return key > 9 ? lookup(1) : lookup(key);\n}\n"
    "OPAQUE long peek(const void *p) { return sink += p != NULL; }\n";

static int next_line(struct generator *generator)
{
    for (; generator->counted_bytes < generator->out.length; generator->counted_bytes++)
        generator->counted_lines += generator->out.text[generator->counted_bytes] == '\n';
    return generator->counted_lines + 1;
}

static void way_write(struct generator *generator, const char *names, const char *code)
{
    VECTOR_PUSH(test_arena(), &generator->draft.expected.way, {next_line(generator), names});
    buffer_printf(&generator->out, "    %s\n", code);
}

// An expression that is NULL or zero.
static const char *source_pick(struct generator *generator)
{
    static const char *const numbers[] = {"counted(i)", "box->count", "boxes[i].count", "0"};
    static const char *const pointers[] = {
        "lookup(i)", "lookup(mix(i, 2))", "box->item", "box->items[i]", "boxes[i].item",
        "NULL",      "found(i)",          "list[i]",   "list.front()",  "table.at(i)"};
    if (text_equal(generator->draft.carried_type, "long"))
        return numbers[pick(generator, COUNT_OF(numbers))];
    return pointers[pick(generator, (int)COUNT_OF(pointers) - (generator->is_cxx ? 0 : 3))];
}

static void producing_line_write(struct generator *generator, const char *opening, const char *name, bool has_rival)
{
    struct draft *draft = &generator->draft;
    // An optimiser takes the other way where this one is plainly undefined.
    do
        draft->expected.producer = source_pick(generator);
    while (has_rival && text_among(draft->expected.producer, "NULL 0"));
    draft->expected.producing_line = next_line(generator);
    way_write(generator, format("|%s|", name),
              format("%s %s = (%s)%s;", opening, name, draft->carried_type, draft->expected.producer));
}

enum setting { WIPED, BRANCHED, LOOPED, REPLACED, NOT_REPLACED, ESCAPED, RIVALLED, SETTINGS = 14 };

// Declares `name`, and leaves the bad value in it.
static void producer_write(struct generator *generator, const char *name)
{
    struct buffer *out = &generator->out;
    struct generated_case *expected = &generator->draft.expected;
    const char *type = generator->draft.carried_type;
    enum setting setting = (enum setting)pick(generator, SETTINGS);
    bool is_declared = setting <= REPLACED || setting == RIVALLED;
    expected->is_unprovable = setting == WIPED || setting == ESCAPED || setting == RIVALLED;
    if (is_declared)
        buffer_printf(out, "    %s %s = (%s)%s;\n", type, name, type,
                      setting == RIVALLED ? "fresh(99999)" : "spacious");
    if (setting == WIPED) {
        expected->producing_line = next_line(generator);
        way_write(generator, format("|%s|", name), format("wipe(&%s);", name));
        return;
    }
    if (setting == BRANCHED || setting == RIVALLED)
        buffer_add(out, "    if (one > 0)\n");
    if (setting == LOOPED)
        buffer_add(out, "    for (long k = 0; k < one + 1; k++)\n");
    if (setting == REPLACED)
        buffer_printf(out, "    sink += peek((void *)%s);\n", name);
    producing_line_write(generator, is_declared ? "" : type, name, is_declared || setting == NOT_REPLACED);
    if (setting == NOT_REPLACED)
        buffer_printf(out, "    long mode = one;\n    if (mode > 5)\n        %s = (%s)lookup(7);\n", name, type);
    if (setting == ESCAPED)
        buffer_printf(out, "    sink += peek(&%s);\n", name);
}

static const char *callee_name(const struct draft *draft, int level)
{
    if (level)
        return format("hop%d_%d", draft->number, level);
    return draft->members.length ? format("self%d.use", draft->number) : format("use%d", draft->number);
}

// The value goes beside a decoy that is just as NULL, and the two change places from call to call.
static const char *carried_pair(int level, const char *value, const char *decoy)
{
    return level % 2 ? format(", %s, %s", decoy, value) : format(", %s, %s", value, decoy);
}

static void use_write(struct generator *generator, int calls)
{
    struct draft *draft = &generator->draft;
    struct buffer *out = &generator->out;
    const char *type = draft->carried_type;
    const char *carried = calls ? carried_pair(0, format("%s bad", type), format("%s decoy", type)) : "";
    const char *linkage = calls && !pick(generator, 4) ? "static inline" : "OPAQUE";
    if (draft->members.length)
        buffer_printf(out, "struct owner%d {\n%sOPAQUE long use", draft->number, draft->members.text);
    else
        buffer_printf(out, "%s long use%d", linkage, draft->number);
    buffer_printf(out, "(long i%s%s)\n{\n%s", carried, draft->parameters.text, draft->locals.text);
    if (type && !calls)
        producer_write(generator, "bad");
    if (calls && pick(generator, 2))
        buffer_add(out, "    sink += peek((void *)decoy);\n");
    if (draft->refill)
        buffer_printf(out, "    %s\n", draft->refill);
    if (draft->store) {
        draft->expected.storing_line = next_line(generator);
        buffer_printf(out, "    %s\n", draft->store);
    }
    draft->expected.first_line = next_line(generator);
    buffer_printf(out, "    %s\n", draft->expected.statement);
    draft->expected.last_line = next_line(generator) - 1;
    buffer_add(out, "    return sink;\n}\n");
    if (draft->members.length)
        buffer_printf(out, "} self%d;\n", draft->number);
}

static void hop_write(struct generator *generator, int level, bool is_outermost)
{
    struct draft *draft = &generator->draft;
    struct buffer *out = &generator->out;
    const char *type = draft->carried_type, *name = format("value%d", level);
    const char *carried =
        is_outermost ? "" : carried_pair(level, format("%s %s", type, name), format("%s decoy", type));
    buffer_printf(out, "%s long %s(long i%s%s)\n{\n", pick(generator, 3) ? "OPAQUE" : "static inline",
                  callee_name(draft, level), carried, draft->parameters.text);
    if (is_outermost) {
        buffer_printf(out, "    %s decoy = (%s)lookup(3);\n", type, type);
        producer_write(generator, name);
    }
    if (pick(generator, 2))
        buffer_add(out, "    sink += mix(i, 5);\n");
    const char *names = format("|%s|", name);
    if (!pick(generator, 4)) {
        names = format("|%s|copy|", name);
        way_write(generator, names, format("%s copy = %s;", type, name));
        name = "copy";
    }
    way_write(generator, names,
              format("return %s(i%s%s)%s;", callee_name(draft, level - 1), carried_pair(level - 1, name, "decoy"),
                     draft->arguments.text, pick(generator, 4) ? " + 1" : ""));
    buffer_add(out, "}\n");
}

// A local of the statement's function is given its value a few lines before.
static void local_source_expect(struct generator *generator, size_t start)
{
    struct generated_case *expected = &generator->draft.expected;
    const char *found = strstr(generator->out.text + start, format(" *%s = (struct s", expected->expression));
    if (!found)
        return;
    expected->producing_line = next_line(generator);
    for (const char *at = found; *at; at++)
        expected->producing_line -= *at == '\n';
    expected->producer = "slots[0] slots[1] slots[2] slots[3] slots[4]";
    VECTOR_PUSH(test_arena(), &expected->way, {expected->producing_line, format("|%s|", expected->expression)});
}

// An argument that is bad gets its value here.
static void run_write(struct generator *generator, int calls)
{
    struct draft *draft = &generator->draft;
    const char *expression = draft->expected.expression;
    const char *emptying = strstr(draft->setup.text, format("    EMPTY(%s);", expression));
    buffer_printf(&generator->out, "void run%d(long i)\n{\n%s", draft->number, draft->declarations.text);
    bool is_argument = strstr(format("%s,", draft->parameters.text), format("*%s,", expression));
    const char *rest = draft->setup.text;
    if (is_argument && emptying) {
        buffer_add_bytes(&generator->out, rest, (size_t)(emptying - rest));
        draft->expected.producing_line = next_line(generator);
        draft->expected.producer = "nothing";
        way_write(generator, format("|%s|", expression),
                  format("%s = (__typeof__(%s))nothing;", expression, expression));
        rest = strchr(emptying, '\n') + 1;
    }
    buffer_printf(&generator->out, "%s%s", rest, draft->handover.text);
    const char *call = format("sink = %s(i%s);\n}", callee_name(draft, calls), draft->arguments.text);
    if (is_argument)
        way_write(generator, format("|%s|", expression), call);
    else
        buffer_printf(&generator->out, "    %s\n", call);
}

static struct generated_case case_write(struct generator *generator, int number)
{
    struct draft *draft = &generator->draft;
    struct arena *arena = test_arena();
    *draft = (struct draft){.number = number};
    struct buffer *buffers[] = {&draft->parameters,   &draft->arguments, &draft->locals,  &draft->members,
                                &draft->declarations, &draft->setup,     &draft->handover};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        *buffers[i] = buffer_in(arena);
    statement_make(generator);
    int calls = draft->carried_type ? pick(generator, CALLS_MAX + 1) : 0;
    size_t start = generator->out.length;
    use_write(generator, calls);
    local_source_expect(generator, start);
    for (int level = 1; level <= calls; level++)
        hop_write(generator, level, level == calls);

    run_write(generator, calls);
    return draft->expected;
}

struct generated_program program_generate(uint64_t seed, int case_count, bool is_cxx)
{
    struct generator generator = {.state = seed, .is_cxx = is_cxx, .out = buffer_in(test_arena())};
    struct generated_program program = {0};
    buffer_printf(&generator.out, "%s%s", PRELUDE, is_cxx ? CXX_PRELUDE : C_PRELUDE);
    types_write(&generator);
    for (int number = 0; number < case_count; number++)
        VECTOR_PUSH(test_arena(), &program.cases, case_write(&generator, number));
    buffer_add(&generator.out, "void (*const runs[])(long) = {");
    for (int number = 0; number < case_count; number++)
        buffer_printf(&generator.out, "run%d, ", number);
    buffer_add(&generator.out, "};\nint main(int argc, char **argv) { runs[atoi(argv[argc - 1])](one); }\n");
    program.source = generator.out.text;
    return program;
}
