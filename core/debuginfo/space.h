// The modules of a target, each opened when an address first falls in it.
#pragma once

#include "core/debuginfo/module.h"
#include "core/target/target.h"

#define KERNEL_IMAGE_NAME "linux-vdso.so.1"

struct image {
    struct module *module;
    uint64_t bias;         // added to the file's addresses
    uint64_t unwind_table; // where PT_GNU_EH_FRAME lies in the target, or 0
    uint64_t thread_block_size, thread_block_alignment, thread_block_template; // of its thread-local variables
};

struct space {
    struct target *target;
    const struct debug_search *search;
    struct table images_by_mapping, variables_by_address;
    struct images VECTOR_OF(struct image *) images;
};

struct space *space_create(struct target *target, const struct debug_search *search);
// The module whose code is at `address`, or NULL.
struct image *space_image_at(struct space *space, uint64_t address);
// The global that holds the address, in a module whose DWARF is open. Its start is the target's address.
struct symbol space_variable_at(struct space *space, uint64_t address);
// Where the module of a mapping of code lies, from its headers in memory. This opens no file.
struct image_extent {
    uint64_t start, end, linked_start;
    const char *build_id;
};

MUST_CHECK bool space_extent_read(struct space *space, const struct mapping *code, struct image_extent *extent);
// The first module whose file name starts so.
struct image *space_image_named(struct space *space, const char *prefix);
struct image *space_libc(struct space *space);
// The executable's module, or NULL.
struct module *space_program(struct space *space);
// The address in the target of a symbol that the module exports, or 0. The image may be NULL.
uint64_t image_export(const struct image *image, const char *name);
uint64_t space_export(struct space *space, const char *module_prefix, const char *name);
// Where the variable that the file has at `address` really is, or 0 if that cannot be read.
uint64_t space_variable_address(struct space *space, const struct image *image, uint64_t address);
// Whether the image's thread-local variable at `offset` may have given way to another module's.
bool space_may_replace_thread_variable(struct space *space, const struct image *image, uint64_t offset);
// For code and unwind tables: reads the module's file where it can, which is faster and free of breakpoints.
MUST_CHECK bool space_read_constant(struct space *space, const struct image *image, uint64_t address, void *buffer,
                                    size_t size);
