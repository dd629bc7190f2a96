#include "preload/errors/cxx/clauses.h"

#include <stdbool.h>
#include <string.h>

// DWARF's encodings of a pointer.
enum { OMITTED = 0xff, FORM_MASK = 0x0f, BASE_MASK = 0x70, IS_RELATIVE = 0x10, IS_INDIRECT = 0x80 };
enum { WORD = 0, VARYING = 1, UNSIGNED_4 = 3, UNSIGNED_8 = 4, SIGNED_4 = 11, SIGNED_8 = 12 };

static uint64_t varying_read(const uint8_t **at, bool is_signed)
{
    uint64_t number = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift % 64;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) && shift < 64 ? number | UINT64_MAX << shift : number;
}

// 0 for a form that has no fixed size, or that no compiler uses.
static size_t form_size(unsigned encoding)
{
    unsigned form = encoding & FORM_MASK;
    if (form == UNSIGNED_4 || form == SIGNED_4)
        return sizeof(uint32_t);
    return form == WORD || form == UNSIGNED_8 || form == SIGNED_8 ? sizeof(uint64_t) : 0;
}

static uint64_t number_read(const uint8_t **at, unsigned encoding)
{
    uint64_t number = 0;
    if (encoding == VARYING)
        return varying_read(at, false);
    memcpy(&number, *at, form_size(encoding));
    *at += form_size(encoding);
    return (encoding & FORM_MASK) == SIGNED_4 ? (uint64_t)(int32_t)number : number;
}

static const char *type_name(const uint8_t *entry, unsigned encoding)
{
    uint64_t base = encoding & IS_RELATIVE ? (uint64_t)entry : 0, address = number_read(&entry, encoding);
    if (!address)
        return "";
    const char *const *type = (const void *)(base + address);
    if (encoding & IS_INDIRECT)
        type = *(const char *const *const *)type;
    return type ? type[1] : "";
}

// The offset of the call's first action, plus one; or 0.
static uint64_t action_find(const uint8_t *at, const uint8_t *end, unsigned encoding, uint64_t offset)
{
    while (at < end) {
        uint64_t start = number_read(&at, encoding), size = number_read(&at, encoding);
        number_read(&at, encoding); // the landing pad
        uint64_t action = varying_read(&at, false);
        if (offset - start < size)
            return action;
    }
    return 0;
}

void clauses_read(const uint8_t *table, uint64_t offset, struct clauses *clauses)
{
    const uint8_t *at = table;
    clauses->count = 0;
    if (!table || *at++ != OMITTED) // the landing pads have a base of their own
        return;
    unsigned type_encoding = *at++;
    if (!form_size(type_encoding) || (type_encoding & BASE_MASK) > IS_RELATIVE)
        return;
    uint64_t types_distance = varying_read(&at, false);
    const uint8_t *types_end = at + types_distance;
    unsigned call_encoding = *at++;
    uint64_t calls_size = varying_read(&at, false);
    if (call_encoding != VARYING && !form_size(call_encoding))
        return;
    const uint8_t *actions = at + calls_size;
    uint64_t first = action_find(at, actions, call_encoding, offset);
    for (at = first ? actions + first - 1 : NULL; at && clauses->count < CLAUSES_MAX;) {
        int64_t filter = (int64_t)varying_read(&at, true);
        if (filter > 0)
            clauses->types[clauses->count++] =
                type_name(types_end - (size_t)filter * form_size(type_encoding), type_encoding);
        const uint8_t *link = at;
        int64_t distance = (int64_t)varying_read(&at, true);
        at = distance ? link + distance : NULL;
    }
}
