#include "tests/e2e/values/values_generator.h"

#include "core/base/buffer.h"

#include <string.h>

enum { FUNCTIONS = 7, PARAMETERS_MAX = 5, LOCALS = 7, PARTS_MAX = 3 };

// clang-format off
enum sort {
    INT, UNSIGNED, LONG, SHORT, BOOL, FLOAT, DOUBLE, LONG_DOUBLE, COLOR, TEXT, C_SCALARS,
    STRING = C_SCALARS, STRING_VIEW, CXX_SCALARS,
    STRUCT = CXX_SCALARS, VECTOR, DEQUE, LIST, FORWARD_LIST, ARRAY, SET, HASH_SET, MAP, HASH_MAP,
    OPTIONAL, VARIANT, TUPLE, PAIR, UNIQUE, SHARED, SORTS,
};

static const char *const SPELLINGS[] = {
    "int", "unsigned", "long", "short", "bool", "float", "double", "long double", "enum color", "const char *",
    "std::string", "std::string_view",
    NULL, "vector", "deque", "list", "forward_list", "array", "set", "unordered_set", "map", "unordered_map",
    "optional", "variant", "tuple", "pair", "unique_ptr", "shared_ptr",
};
// clang-format on

static const char PRELUDE[] = "#include <stdbool.h>\nenum color { RED, GREEN = 5, BLUE = -3 };\n"
                              "volatile int zero;\nvolatile long sink;\nint *volatile nowhere;\n"
                              "#define KEEP(x) __asm__ volatile(\"\" : : \"r\"(&(x)) : \"memory\")\n";
static const char CXX_HEADERS[] =
    "array atomic deque forward_list list map memory optional set string string_view tuple "
    "unordered_map unordered_set variant vector";

struct shape {
    enum sort sort;
    const char *name;
    int count; // of parts, or an array's elements
    const struct shape *parts[PARTS_MAX];
};

struct parameters {
    int count;
    const struct shape *shapes[PARAMETERS_MAX];
    const char *names[PARAMETERS_MAX];
    size_t indexes[PARAMETERS_MAX]; // among the variables
};

struct generator {
    uint64_t state;
    bool is_cxx;
    int structs, serial;
    struct buffer types;
    struct generated_variables variables;
    struct strings *leaves; // of the variable being written
};

static int pick(struct generator *generator, int bound)
{
    return (int)random_below(&generator->state, (uint64_t)bound);
}

static const struct shape *scalar_shape(enum sort sort)
{
    return arena_copy(test_arena(), &(struct shape){.sort = sort, .name = SPELLINGS[sort]}, sizeof(struct shape));
}

static const struct shape *shape_pick(struct generator *generator, int depth);

static void struct_define(struct generator *generator, struct shape *shape)
{
    shape->name = format("struct s%d", generator->structs++);
    buffer_printf(&generator->types, "%s {", shape->name);
    for (int i = 0; i < shape->count; i++)
        buffer_printf(&generator->types, " %s m%d%s;", shape->parts[i]->name, i,
                      shape->parts[i]->sort <= LONG && !pick(generator, 3) ? " : 21" : "");
    buffer_add(&generator->types, " };\n");
}

static const char *template_name(const struct shape *shape, int arguments)
{
    struct strings names = {0};
    for (int i = 0; i < arguments; i++)
        VECTOR_PUSH(test_arena(), &names, shape->parts[i]->name);
    if (shape->sort == ARRAY)
        VECTOR_PUSH(test_arena(), &names, format("%d", shape->count));
    return format("std::%s<%s>", SPELLINGS[shape->sort], strings_join(test_arena(), &names, ", "));
}

static const struct shape *compound_shape(struct generator *generator, enum sort sort, int depth)
{
    static const enum sort keys[] = {INT, LONG, SHORT, DOUBLE, STRING};
    struct shape *shape = ARENA_NEW(test_arena(), struct shape);
    *shape = (struct shape){.sort = sort, .count = sort == PAIR ? 2 : 1 + pick(generator, PARTS_MAX)};
    int parts =
        sort == STRUCT || (sort >= VARIANT && sort <= PAIR) ? shape->count : 1 + (sort == MAP || sort == HASH_MAP);
    for (int i = 0; i < parts; i++)
        shape->parts[i] = !i && sort >= SET && sort <= HASH_MAP ? scalar_shape(keys[pick(generator, COUNT_OF(keys))])
                                                                : shape_pick(generator, depth + 1);
    if (sort == STRUCT)
        struct_define(generator, shape);
    else
        shape->name = template_name(shape, parts);
    return shape;
}

static const struct shape *shape_pick(struct generator *generator, int depth)
{
    bool is_scalar = depth >= 2 || pick(generator, 4) < (depth ? 3 : 1);
    if (is_scalar || (!generator->is_cxx && pick(generator, 2)))
        return scalar_shape((enum sort)pick(generator, generator->is_cxx ? CXX_SCALARS : C_SCALARS));
    enum sort sort = generator->is_cxx ? (enum sort)(STRUCT + pick(generator, SORTS - STRUCT)) : STRUCT;
    return compound_shape(generator, depth && sort == UNIQUE ? SHARED : sort, depth); // a part must be copyable
}

static const char *leaf_add(struct generator *generator, const char *leaf)
{
    return *VECTOR_PUSH(test_arena(), generator->leaves, leaf);
}

// Rising, so that keys are distinct. Some are known to the compiler, and some are not.
static const char *scalar_write(struct generator *generator, const struct shape *shape)
{
    static const char *const colors[] = {"RED", "GREEN", "BLUE"};
    int number = generator->serial += 1 + pick(generator, 9);
    const char *sign = shape->sort != UNSIGNED && !pick(generator, 4) ? "-" : "",
               *unknown = pick(generator, 2) ? " + zero" : "";
    switch (shape->sort) {
    case BOOL:
        return format("(bool)(%s%s)", leaf_add(generator, number % 2 ? "true" : "false"), unknown);
    case COLOR:
        return leaf_add(generator, colors[number % 3]);
    case FLOAT:
    case DOUBLE:
    case LONG_DOUBLE:
        return format("(%s)(%s%s)", shape->name, leaf_add(generator, format("%s%d.25", sign, number)), unknown);
    case TEXT:
    case STRING:
    case STRING_VIEW:
        return format("(%s)%s", shape->name,
                      leaf_add(generator, format(number % 4 ? "\"w%d\"" : "\"too long to lie inside %d\"", number)));
    default:
        return format("(%s)(%s%s)", shape->name, leaf_add(generator, format("%s%d", sign, number)), unknown);
    }
}

static const char *value_write(struct generator *generator, const struct shape *shape);

static const char *items_write(struct generator *generator, const struct shape *shape, int count)
{
    struct strings items = {0};
    bool is_mixed = shape->sort == STRUCT || shape->sort == TUPLE || shape->sort == PAIR;
    for (int i = 0; i < count; i++) {
        const char *item = value_write(generator, shape->parts[is_mixed ? i : 0]);
        if (shape->sort == MAP || shape->sort == HASH_MAP)
            item = format("{%s, %s}", item, value_write(generator, shape->parts[1]));
        VECTOR_PUSH(test_arena(), &items, item);
    }
    return strings_join(test_arena(), &items, ", ");
}

static const char *value_write(struct generator *generator, const struct shape *shape)
{
    int choice = pick(generator, 4);
    switch (shape->sort) {
    case STRUCT:
        return format(generator->is_cxx ? "%s{%s}" : "(%s){%s}",
                      shape->name + (generator->is_cxx ? strlen("struct ") : 0),
                      items_write(generator, shape, shape->count));
    case ARRAY:
        return format("%s{{%s}}", shape->name, items_write(generator, shape, shape->count));
    case TUPLE:
    case PAIR:
        return format("%s(%s)", shape->name, items_write(generator, shape, shape->count));
    case OPTIONAL:
        return choice ? format("%s(std::in_place, %s)", shape->name, items_write(generator, shape, 1))
                      : format("%s()", shape->name);
    case VARIANT:
        choice %= shape->count;
        return format("%s(std::in_place_index<%d>, %s)", shape->name, choice,
                      value_write(generator, shape->parts[choice]));
    case UNIQUE:
    case SHARED:
        return format("std::make_%s<%s>(%s)", shape->sort == UNIQUE ? "unique" : "shared", shape->parts[0]->name,
                      items_write(generator, shape, 1));
    default:
        if (shape->sort < CXX_SCALARS)
            return scalar_write(generator, shape);
        return format("%s(std::initializer_list<%s::value_type>{%s})", shape->name, shape->name,
                      items_write(generator, shape, choice));
    }
}

// Returns its name. Values that are written from now on are its leaves.
static const char *variable_start(struct generator *generator, const char *declaration)
{
    generator->leaves = &VECTOR_PUSH(test_arena(), &generator->variables, {.declaration = declaration})->leaves;
    return format("v%zu", generator->variables.count);
}

static void iterator_write(struct generator *generator, struct buffer *out)
{
    static const char *const containers[] = {"vector", "deque", "list", "forward_list", "set", "unordered_set"};
    const char *type = format("std::%s<int>", containers[pick(generator, COUNT_OF(containers))]),
               *owner = variable_start(generator, type);
    buffer_printf(out, "    %s %s{%s};\n", type, owner, scalar_write(generator, scalar_shape(INT)));
    const char *element = generator->leaves->items[0], *name = variable_start(generator, format("%s::iterator", type));
    leaf_add(generator, element);
    buffer_printf(out, "    auto %s = %s.begin();\n    KEEP(%s);\n    KEEP(%s);\n", name, owner, owner, name);
}

// `after` gets what keeps some of them alive across the call.
static void local_write(struct generator *generator, struct buffer *out, struct buffer *after)
{
    const struct shape *shape = shape_pick(generator, 0);
    const char *name = variable_start(generator, shape->name), *type = shape->name;
    int style = pick(generator, 12);
    if (style == 0 && shape->sort < TEXT) {
        buffer_printf(out, "    static __thread %s %s;\n    %s = %s;\n    KEEP(%s);\n", type, name, name,
                      value_write(generator, shape), name);
        return;
    }
    if (style == 1 && generator->is_cxx && shape->sort <= SHORT)
        type = format("std::atomic<%s>", type);
    if (style == 2 && shape->sort < C_SCALARS) {
        const char *first = value_write(generator, shape);
        buffer_printf(out, "    %s %s[2] = {%s, %s};\n    KEEP(%s);\n", type, name, first,
                      value_write(generator, shape), name);
        return;
    }
    buffer_printf(out, "    %s %s = %s;\n", type, name, value_write(generator, shape));
    if (shape->sort > LONG_DOUBLE || style % 3 == 1)
        buffer_printf(out, "    KEEP(%s);\n", name);
    else
        buffer_printf(style % 3 ? after : out, "    sink += (long)%s;\n", name);
}

static struct parameters parameters_pick(struct generator *generator)
{
    struct parameters parameters = {.count = 1 + pick(generator, PARAMETERS_MAX)};
    for (int i = 0; i < parameters.count; i++) {
        parameters.shapes[i] =
            pick(generator, 4) ? scalar_shape((enum sort)pick(generator, C_SCALARS)) : shape_pick(generator, 1);
        parameters.indexes[i] = generator->variables.count;
        parameters.names[i] = variable_start(generator, parameters.shapes[i]->name);
    }
    return parameters;
}

// Some arguments are the caller's own, passed on.
static const char *call_write(struct generator *generator, int callee, const struct parameters *wanted,
                              const struct parameters *own)
{
    struct strings arguments = {0};
    for (int i = 0; i < wanted->count; i++) {
        const char *argument = NULL;
        generator->leaves = &generator->variables.items[wanted->indexes[i]].leaves;
        for (int j = 0; j < own->count && !argument; j++) {
            if (own->shapes[j]->sort == wanted->shapes[i]->sort && own->shapes[j]->sort < C_SCALARS) {
                *generator->leaves = generator->variables.items[own->indexes[j]].leaves;
                argument = own->names[j];
            }
        }
        VECTOR_PUSH(test_arena(), &arguments, argument ? argument : value_write(generator, wanted->shapes[i]));
    }
    return format("f%d(%s)", callee, strings_join(test_arena(), &arguments, ", "));
}

static void heading_write(struct generator *generator, int number, const struct parameters *parameters,
                          struct buffer *out)
{
    static const char *const linkages[] = {"__attribute__((noinline))", "__attribute__((noinline))",
                                           "static __attribute__((noinline))", "static"};
    buffer_printf(out, "%s int f%d(", linkages[pick(generator, COUNT_OF(linkages))], number);
    for (int i = 0; i < parameters->count; i++) {
        bool is_reference = generator->is_cxx && parameters->shapes[i]->sort >= STRING && pick(generator, 2);
        buffer_printf(out, "%s%s%s %s", i ? ", " : "", parameters->shapes[i]->name, is_reference ? " const &" : "",
                      parameters->names[i]);
    }
    buffer_add(out, ")\n{\n");
    for (int i = 0; i < parameters->count; i++)
        if (parameters->shapes[i]->sort <= LONG_DOUBLE)
            buffer_printf(out, "    sink += (long)%s;\n", parameters->names[i]);
        else if (parameters->shapes[i]->sort >= STRING) // or the caller need not store what it passes
            buffer_printf(out, "    KEEP(%s);\n", parameters->names[i]);
}

// Returns its text, and sets the parameters of the function that it calls.
static const char *function_write(struct generator *generator, int number, struct parameters *parameters)
{
    struct buffer out = buffer_in(test_arena()), after = buffer_in(test_arena());
    const struct parameters own = *parameters;
    heading_write(generator, number, &own, &out);
    bool may_jump = number < FUNCTIONS && !pick(generator, 6);
    for (int i = 0; i < LOCALS && !may_jump; i++)
        local_write(generator, &out, &after);
    if (generator->is_cxx && !may_jump)
        iterator_write(generator, &out);
    if (number < FUNCTIONS)
        *parameters = parameters_pick(generator);
    const char *call = number < FUNCTIONS ? call_write(generator, number + 1, parameters, &own) : "*nowhere";
    if (may_jump)
        buffer_printf(&out, "    return %s;\n}\n", call);
    else
        buffer_printf(&out, "    sink = %s;\n%s    return zero;\n}\n", call, after.text);
    return out.text;
}

struct values_program values_program_generate(uint64_t seed, bool is_cxx)
{
    struct generator generator = {.state = seed, .is_cxx = is_cxx, .serial = 100, .types = buffer_in(test_arena())};
    struct parameters parameters = parameters_pick(&generator);
    const char *functions = format("int main(void)\n{\n    sink = %s;\n}\n",
                                   call_write(&generator, 1, &parameters, &(struct parameters){0}));
    for (int number = 1; number <= FUNCTIONS; number++)
        functions = format("%s%s", function_write(&generator, number, &parameters), functions);
    struct buffer source = buffer_in(test_arena());
    struct strings headers = strings_split(test_arena(), CXX_HEADERS, ' ');
    for (size_t i = 0; is_cxx && i < headers.count; i++)
        buffer_printf(&source, "#include <%s>\n", headers.items[i]);
    buffer_printf(&source, "%s%s%s", PRELUDE, generator.types.text, functions);
    return (struct values_program){source.text, generator.variables};
}
