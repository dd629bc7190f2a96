#include "core/base/text.h"
#include "core/value/printers/reading.h"

#include <string.h>

static const struct printer *printer_for(const struct type *type)
{
    static const struct printer *const families[] = {text_printers, array_printers, list_printers, tree_printers,
                                                     holder_printers};
    for (size_t i = 0; i < COUNT_OF(families) && type_library(type) != LIBRARY_NONE; i++)
        for (const struct printer *printer = families[i]; printer->names; printer++)
            if (type_is_standard(type, printer->names))
                return printer;
    return NULL;
}

bool printer_read(struct arena *arena, struct target *target, const struct value *value, size_t limit,
                  struct contents *contents)
{
    const struct printer *printer = printer_for(value->type);
    if (!printer)
        return false;
    const char *own_name = strrchr(type_qualified_name(value->type), ':') + 1;
    *contents = (struct contents){.shape = printer->shape, .label = printer->label ? printer->label : own_name};
    printer->children(
        &(struct reading){arena, target, value, type_library(value->type) == LIBRARY_LLVM, limit, contents});
    return true;
}

struct value value_unwrap_pointer(struct target *target, const struct value *value)
{
    if (!type_is_standard(value->type, "std::unique_ptr std::shared_ptr"))
        return *value;
    SCOPED_ARENA(arena);
    struct contents contents;
    bool has_pointer = printer_read(arena, target, value, 1, &contents) && contents.children.count;
    return has_pointer && value_is_pointer(contents.children.items) ? contents.children.items[0] : VALUE_UNKNOWN;
}

// These hold their own address, a count of buckets or a table of blocks from the start, in libstdc++.
bool value_is_blank(struct target *target, const struct value *value)
{
    enum { CONTAINER_BYTES_MAX = 80 };
    static const uint8_t zeros[CONTAINER_BYTES_MAX];
    uint8_t bytes[CONTAINER_BYTES_MAX];
    uint64_t size = value_size(value);
    bool is_never_zero = text_among(type_qualified_name(value->type),
                                    "std::map std::multimap std::set std::multiset std::unordered_map "
                                    "std::unordered_set std::deque std::__cxx11::list std::__cxx11::basic_string");
    return is_never_zero && size && size <= sizeof bytes && value_read(target, value, bytes, size) &&
           !memcmp(bytes, zeros, size);
}
