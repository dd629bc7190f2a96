// The fields of a saved report. One table drives both directions, so they cannot drift apart.
#pragma once

#include "core/report/texts.h"

enum field_type {
    TEXT,
    INT,
    INT_OR_NULL,
    INT64,
    FLAG,
    HEX,
    NUMBER, // these two are a struct amount
    NUMBER_IN_HEX,
    WORD,
    TEXTS,
    OBJECT,
    OBJECT_POINTER,
    OBJECTS,
    MORE_FIELDS,
    TAGS,
    BYTES, // these two repeat a field in hex digits, if it is not UTF-8
    BYTES_LIST,
};

struct field {
    const char *name;
    enum field_type type;
    size_t offset;
    bool is_optional; // left out when empty
    enum text_sort text_sort;
    const struct field *members;
    size_t size;
    const struct vocabulary *vocabulary;
    size_t other_offset; // where a word outside the vocabulary is kept
};

static inline bool field_int_fits(long long number)
{
    return number >= -1 && number < REPORT_NUMBER_LIMIT;
}

// Each list ends in a field without a name.
extern const struct field report_fields[], frame_fields[];
