#include "core/debuginfo/names.h"

#include "core/base/buffer.h"
#include "core/base/text.h"

#include <demangle.h>
#include <string.h>

enum { SYMBOL_MAX = 16 << 10, TEMPLATE_ARGUMENTS_MAX = 24, NESTING_MAX = 32 };

// Returns the byte after the bracket that closes the one at `open`, or the end of the text.
static const char *bracket_skip(const char *open)
{
    int depth = 0;
    for (const char *at = open; *at; at++) {
        depth += strchr("<([{", *at) != NULL;
        depth -= strchr(">)]}", *at) && at[-1] != '-';
        if (depth == 0)
            return at + 1;
    }
    return open + strlen(open);
}

static const char *shorten(struct arena *arena, const char *name, int depth);

static void template_arguments_add(struct buffer *out, const char *start, const char *end, int depth)
{
    static const char *const defaults[] = {"std::allocator<", "std::char_traits<", "std::default_delete<", "std::less<",
                                           "std::hash<",      "std::equal_to<",    "alloc::alloc::Global"};
    struct buffer kept = buffer_in(out->arena);
    for (const char *at = start; at < end && kept.length <= TEMPLATE_ARGUMENTS_MAX; start = ++at) {
        while (at < end && *at != ',')
            at = strchr("<([{", *at) ? bracket_skip(at) : at + 1;
        const char *argument = text_trim(out->arena, arena_strndup(out->arena, start, (size_t)(at - start)));
        bool is_default = false;
        for (size_t i = 0; i < COUNT_OF(defaults); i++)
            is_default |= kept.length && text_starts(argument, defaults[i]);
        if (!is_default)
            buffer_printf(&kept, "%s%s", kept.length ? ", " : "", shorten(out->arena, argument, depth + 1));
    }
    buffer_printf(out, "<%s>", kept.length > TEMPLATE_ARGUMENTS_MAX ? "..." : kept.text);
}

static const char *operator_add(struct buffer *out, const char *at)
{
    const char *end = at + strlen("operator");
    if (text_starts(end, "()") || text_starts(end, "[]"))
        end += 2;
    else if (*end == ' ')
        end += strcspn(end, "(<");
    else
        end += strspn(end, "<>=!+-*/%&|^~,");
    buffer_add_bytes(out, at, (size_t)(end - at));
    return end + text_starts(end, " <");
}

static const char *parameters_skip(const char *at)
{
    at = bracket_skip(at);
    for (const char *rest; (rest = text_after(at, " const")) || (rest = text_after(at, " volatile")) ||
                           (rest = text_after(at, " &&")) || (rest = text_after(at, " &"));)
        at = rest;
    return at;
}

static const char *shorten(struct arena *arena, const char *name, int depth)
{
    if (depth > NESTING_MAX)
        return "...";
    struct buffer out = buffer_in(arena);
    for (const char *at = name, *rest; *at;) {
        bool starts_word = at == name || !is_identifier_byte(at[-1]);
        if (starts_word && ((rest = text_after(at, "(anonymous namespace)::")) ||
                            (rest = text_after(at, "__cxx11::")) || (rest = text_after(at, "__1::")))) {
            at = rest;
        } else if (text_starts(at, "[abi:") || text_starts(at, "[clone ")) {
            at = bracket_skip(at);
        } else if (text_starts(at, "{lambda") || text_starts(at, "<lambda")) {
            buffer_add(&out, "{lambda}");
            at = bracket_skip(at);
        } else if (starts_word && text_starts(at, "$_")) { // clang's lambda
            buffer_add(&out, "{lambda}");
            at += 2 + strspn(at + 2, "0123456789");
        } else if (starts_word && text_starts(at, "operator") && !is_identifier_byte(at[strlen("operator")])) {
            at = operator_add(&out, at);
        } else if (*at == '<' && at > name && at[-1] != ':') {
            const char *end = bracket_skip(at);
            template_arguments_add(&out, at + 1, end - 1, depth);
            at = end;
        } else if (strchr("<{", *at)) { // Rust's <Type as Trait> and {{closure}}
            buffer_add_bytes(&out, at, (size_t)(bracket_skip(at) - at));
            at = bracket_skip(at);
        } else if (*at == '(' && at > name && depth == 0) {
            at = parameters_skip(at);
        } else if (*at == ' ' && depth == 0 && is_identifier_byte(at[1]) && strchr(at, '(')) {
            buffer_cut(&out, 0); // that was the return type
            at++;
        } else {
            buffer_add_bytes(&out, at++, 1);
        }
    }
    return text_replace(arena, out.text, "basic_string<char>", "string");
}

const char *name_shorten(struct arena *arena, const char *name)
{
    if (!strpbrk(name, ":<("))
        return name;
    SCOPED_ARENA(scratch);
    char *result = text_replace(scratch, shorten(scratch, name, 0), "{lambda}::operator()", "{lambda}");
    char *generic = strstr(result, "{lambda}<");
    if (generic)
        generic[strlen("{lambda}")] = '\0';
    return *result ? text_trim(arena, result) : name;
}

const char *name_from_symbol(struct arena *arena, const char *symbol)
{
    char *plain = arena_strndup(arena, symbol, strcspn(symbol, "@"));
    if ((text_starts(plain, "_Z") || text_starts(plain, "_R")) && strlen(plain) < SYMBOL_MAX) {
        const char *name = arena_adopt(arena, rust_demangle(plain, 0));
        if (!name)
            name = arena_adopt(arena, cplus_demangle_v3(plain, DMGL_ANSI | DMGL_NO_RECURSE_LIMIT));
        if (name)
            return name_shorten(arena, name);
    }
    static const char *const suffixes[] = {".cold",      ".part.", ".isra.",     ".constprop.",
                                           ".lto_priv.", ".llvm.", ".localalias"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *suffix = strstr(plain, suffixes[i]);
        if (suffix && suffix > plain)
            *suffix = '\0';
    }
    return plain;
}

const char *name_from_type_symbol(struct arena *arena, const char *symbol)
{
    symbol += *symbol == '*'; // marks a type local to its file
    const char *name = arena_adopt(arena, cplus_demangle_v3(symbol, DMGL_TYPES | DMGL_PARAMS | DMGL_ANSI));
    return name ? shorten(arena, name, 1) : symbol;
}

const char *name_as_called(struct arena *arena, const char *symbol)
{
    const char *name = name_from_symbol(arena, symbol);
    if (text_starts(name, "__isoc") && strchr(name + 2, '_'))
        return strchr(name + 2, '_') + 1;
    return text_starts(name, "__") && text_ends(name, "_chk")
               ? arena_strndup(arena, name + 2, strlen(name) - strlen("___chk"))
               : name;
}
