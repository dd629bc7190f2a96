// How two descriptions of one struct differ.
#pragma once

#include "core/debuginfo/type.h"

struct member_difference {
    const char *path; // such as "limits.depth"; NULL if they agree there
    uint64_t own_offset, own_size, other_offset, other_size;
    bool is_missing; // in the other
};

// Whether both are meant to be one struct. Unless names are global, as those of C++ are, most members must agree too.
bool layouts_are_namesakes(const struct type *own, const struct type *other, bool are_names_global);
// Of the member that holds `offset` in the first.
struct member_difference layouts_difference_at(struct arena *arena, const struct type *own, const struct type *other,
                                               uint64_t offset);
// The first member that `own` has and `other` lacks, or NULL.
const char *layout_extra_member(const struct type *own, const struct type *other);
