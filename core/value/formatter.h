// What the parts of value_format share.
#pragma once

#include "core/base/buffer.h"
#include "core/privacy/names.h"
#include "core/value/format.h"
#include "core/value/printer.h"
#include "core/value/scalars.h"

// Past TEXT_MAX bytes, lists are cut. Deeper than DEPTH_MAX, only what the line names is opened.
enum { ELEMENTS_MAX = 8, TEXT_MAX = 120, DEPTH_MAX = 2, VALUES_MAX = 400 };

struct formatter {
    struct buffer out;
    struct space *space;
    struct target *target;
    const struct format_options *options;
    bool puts_used_first;
    enum secrecy secrecy;               // of the strings in what is being written
    bool has_cut_used;                  // a member that the line names was left out, or not opened
    const struct member *followed;      // the one whose value is being written
    uint64_t object_start, object_size; // of the struct whose members are being written
    int budget;                         // of values, against types and data that never end
};

// Appends nothing, and returns false, if the value cannot be read.
bool formatter_add(struct formatter *formatter, const struct value *value, int depth);
// The same, but says so in the text.
void formatter_add_part(struct formatter *formatter, const struct value *value, int depth);
// See string_format. It is masked if the secrecy says so.
bool formatter_add_string(struct formatter *formatter, const struct value *first, uint64_t count, enum string_end end);
// Appends a mask and returns true, if the name makes all of the value a secret. Otherwise it sets the secrecy for
// writing the value, which the caller puts back afterwards.
bool formatter_conceal(struct formatter *formatter, const char *name, const struct value *value);
// Appends the value of a key, given as its text. A key such as "password" masks it.
void formatter_add_keyed(struct formatter *formatter, const char *key, const struct value *value, int depth);

// A list in braces.
struct listing {
    size_t count;
    bool is_cut;
};

// Starts the next item, or ends the list with "..." and returns false.
bool listing_next(struct formatter *formatter, struct listing *listing, bool has_room);
bool formatter_has_room(const struct formatter *formatter);

// Whether an array of these is written as a string.
bool type_is_text_unit(const struct type *type);
// An array of such a type, which need not be full.
bool characters_format(struct formatter *formatter, const struct value *first, uint64_t length);
bool struct_format(struct formatter *formatter, const struct value *value, int depth);
bool contents_format(struct formatter *formatter, const struct value *value, const struct contents *contents,
                     int depth);
// `shows_scalar` follows it to a number too, which a plain pointer may have any count of, or none.
bool pointer_format(struct formatter *formatter, const struct value *pointer, int depth, bool shows_scalar);
