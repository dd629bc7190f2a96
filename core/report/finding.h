// What a rule has concluded: a fact, and the data that it rests on. Any of the data may be missing.
#pragma once

#include "core/base/vector.h"
#include "core/report/facts.h"

struct finding {
    const struct claim *claim; // not saved: it gives the fact and the text
    const char *fact, *text;
    enum witness witness;
    enum access access;
    const char *other_witness, *other_access;
    const char *expression, *function;
    struct amount address, size, offset, count;

    // Only for the words. These may be the program's own text, so they are saved only as a part of `text`.
    const char *name, *quote, *file, *place, *remark;
    struct amount index, id, bytes;
    double seconds;
};

struct findings VECTOR_OF(struct finding);
