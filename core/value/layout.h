// Sizes and offsets, also of what the debug info leaves undescribed but the ABI settles.
#pragma once

#include "core/debuginfo/type.h"

enum standard_library { LIBRARY_NONE, LIBRARY_GNU, LIBRARY_LLVM };

// Whose class it is: libstdc++'s, libc++'s, or the program's own.
enum standard_library type_library(const struct type *type);
// Whether it is one of the space-separated classes of either library, named without inline namespaces.
bool type_is_standard(const struct type *type, const char *names);
// A C string, or one of C++'s, also by reference.
bool type_is_text(const struct type *type);

// Both are 0 if unknown.
uint64_t layout_size(const struct type *type);
uint64_t layout_alignment(const struct type *type);
uint64_t layout_align(uint64_t offset, uint64_t alignment);

// A member as the source can name it: its own, or one of a base or an anonymous struct. The offset is from `type`.
bool layout_member(const struct type *type, const char *name, struct member *member);
// The same for any of the space-separated names, and inside named members too.
bool layout_inner_member(const struct type *type, const char *names, struct member *member);
