// What a name keeps from being shown. The strings that are left out are told to the privacy pass, which masks their
// copies, and finds the secrets that need no name.
#include "core/base/text.h"
#include "core/privacy/quoted.h"
#include "core/value/formatter.h"
#include "core/value/layout.h"
#include "core/value/literal.h"

enum { STRING_SHOWN = 60, STRING_SEARCHED = 4096, KEY_BYTES_MIN = 16 };

static const char *string_contents(struct formatter *formatter, const struct value *first, uint64_t count,
                                   enum string_end end)
{
    struct buffer quoted = buffer_in(formatter->out.arena);
    string_format(&quoted, formatter->target, first, count, end, STRING_SEARCHED);
    return quoted_strings(quoted.arena, quoted.text).items[0].bytes;
}

bool formatter_add_string(struct formatter *formatter, const struct value *first, uint64_t count, enum string_end end)
{
    struct buffer quoted = buffer_in(formatter->out.arena);
    if (!string_format(&quoted, formatter->target, first, count, end, STRING_SHOWN))
        return false;
    const struct format_options *options = formatter->options;
    bool is_cut = text_ends(quoted.text, "...");
    const char *whole = formatter->secrecy || is_cut ? string_contents(formatter, first, count, end) : "";
    bool is_masked =
        formatter->secrecy && *whole &&
        !(formatter->secrecy == SECRET_IF_INPUT && string_is_literal(formatter->space, options->module, first, whole));
    if (is_masked)
        secrets_add(options->secrets, whole);
    else if (is_cut) // the part that shows a secret to be one may lie past the cut
        secrets_add_from_text(options->secrets, whole);
    buffer_add(&formatter->out, is_masked ? MASK : quoted.text);
    return true;
}

// A cipher's key is often an array of words.
static bool is_key_material(const struct type *type)
{
    const struct type *element = type_target(type);
    return type_sort(type) == TYPE_ARRAY && type_sort(element) == TYPE_INTEGER && !type_is_signed(element) &&
           layout_size(type) >= KEY_BYTES_MIN;
}

static bool is_wholly_secret(struct target *target, const struct value *value, enum secrecy secrecy)
{
    uint64_t number;
    if (!secrecy || type_sort(value->type) == TYPE_BOOLEAN)
        return false;
    if (!value->type || !value_number(target, value, &number))
        return secrecy >= SECRET_UNLESS_SMALL || is_key_material(value->type);
    if (value_is_pointer(value))
        return number && secrecy >= SECRET_UNLESS_SMALL;
    return number_is_secret(type_enumerator(value->type, number) ? 0 : (int64_t)number, secrecy);
}

bool formatter_conceal(struct formatter *formatter, const char *name, const struct value *value)
{
    // What lies inside a struct or container called pass is judged as a key is.
    enum secrecy around = formatter->secrecy == SECRET_IF_TEXT ? SECRET_IF_INPUT : formatter->secrecy;
    enum secrecy own = name_secrecy(name, formatter->options->secrets->words);
    if (around == SECRET_ALWAYS || !is_wholly_secret(formatter->target, value, own)) {
        own = own < SECRET_UNLESS_SMALL ? own : NOT_SECRET;
        formatter->secrecy = own > around ? own : around;
        return false;
    }
    struct formatter unseen = {
        buffer_in(formatter->out.arena), formatter->space, formatter->target, formatter->options, .budget = VALUES_MAX,
        .secrecy = SECRET_ALWAYS};
    formatter_add(&unseen, value, 0);
    buffer_add(&formatter->out, MASK);
    return true;
}

void formatter_add_keyed(struct formatter *formatter, const char *key, const struct value *value, int depth)
{
    enum secrecy outer = formatter->secrecy;
    struct quoted_list strings = quoted_strings(formatter->out.arena, key);
    if (!strings.count || !formatter_conceal(formatter, strings.items[0].bytes, value))
        formatter_add_part(formatter, value, depth);
    formatter->secrecy = outer;
}
