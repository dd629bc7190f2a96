#include "core/debuginfo/space.h"

#include "core/base/build_id.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/target/segments.h"

#include <string.h>
#include <sys/mman.h>

enum { NOTES_MAX = 1024, MAPPINGS_BACK_MAX = 16, KERNEL_IMAGE_MAX = 64 << 10 };

struct space *space_create(struct target *target, const struct debug_search *search)
{
    return arena_copy(target->arena, &(struct space){.target = target, .search = search}, sizeof(struct space));
}

static bool headers_read(struct target *target, const struct mapping *code, struct segments *headers)
{
    for (const struct mapping *at = code; code - at < MAPPINGS_BACK_MAX; at--) {
        if (text_equal(at->path, code->path) && segments_read(target, at, headers))
            return true;
        if (at == target->mappings.items)
            break;
    }
    return false;
}

// From the code's own segment. The mapping at file offset 0 would mislead: lld and mold map several from there.
static bool bias_find(const struct segments *headers, const struct mapping *code, uint64_t *bias)
{
    FOR_EACH (segment, headers) {
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            code->offset >= (segment->p_offset & -(uint64_t)LARGEST_PAGE_BYTES) &&
            code->offset < segment->p_offset + segment->p_filesz) {
            *bias = code->start - code->offset - (segment->p_vaddr - segment->p_offset);
            return true;
        }
    }
    return false;
}

static const char *build_id_read(struct target *target, const struct segments *headers, uint64_t bias)
{
    const char *build_id = NULL;
    FOR_EACH (segment, headers) {
        uint8_t notes[NOTES_MAX];
        size_t size = segment->p_filesz < sizeof notes ? segment->p_filesz : sizeof notes;
        // By file offset: a core keeps only the page that starts with the ELF header.
        uint64_t address =
            segment->p_offset < PAGE_BYTES ? headers->file_address + segment->p_offset : bias + segment->p_vaddr;
        if (segment->p_type == PT_NOTE && !build_id && target_read(target, address, notes, size))
            build_id = build_id_in_notes(target->arena, notes, size, segment->p_align);
    }
    return build_id;
}

bool space_extent_read(struct space *space, const struct mapping *code, struct image_extent *extent)
{
    struct segments headers;
    uint64_t bias, lowest = UINT64_MAX, highest = 0;
    if (!headers_read(space->target, code, &headers) || !bias_find(&headers, code, &bias))
        return false;
    FOR_EACH (segment, &headers) {
        if (segment->p_type != PT_LOAD)
            continue;
        uint64_t start = segment->p_vaddr & -(uint64_t)PAGE_BYTES, end = segment->p_vaddr + segment->p_memsz;
        lowest = start < lowest ? start : lowest;
        highest = end > highest ? end : highest;
    }
    *extent =
        (struct image_extent){bias + lowest, bias + highest, lowest, build_id_read(space->target, &headers, bias)};
    return true;
}

// The vDSO has no file, but is mapped whole.
static int kernel_image_open(struct target *target, const struct mapping *mapping)
{
    size_t size = mapping->end - mapping->start < KERNEL_IMAGE_MAX ? mapping->end - mapping->start : KERNEL_IMAGE_MAX;
    char *bytes = arena_alloc(target->arena, size);
    int descriptor = target_read(target, mapping->start, bytes, size) ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    if (descriptor < 0 || descriptor_write(descriptor, bytes, size))
        return descriptor;
    descriptor_defer_close(target->arena, descriptor);
    return -1;
}

static void image_load(struct space *space, const struct mapping *code, struct image *image)
{
    struct target *target = space->target;
    struct segments headers;
    if (!headers_read(target, code, &headers) || !bias_find(&headers, code, &image->bias))
        return;
    // A library's code lies in several mappings once something has patched it.
    FOR_EACH (known, &space->images) {
        if ((*known)->bias == image->bias && text_equal((*known)->module->path, code->path)) {
            *image = **known;
            return;
        }
    }
    const char *build_id = build_id_read(target, &headers, image->bias);
    FOR_EACH (segment, &headers) {
        if (segment->p_type == PT_GNU_EH_FRAME)
            image->unwind_table = image->bias + segment->p_vaddr;
        if (segment->p_type == PT_TLS) {
            image->thread_block_size = segment->p_memsz;
            image->thread_block_alignment = segment->p_align;
            image->thread_block_template = segment->p_vaddr;
        }
    }
    bool is_vdso = text_equal(code->path, "[vdso]");
    int descriptor = is_vdso ? kernel_image_open(target, code) : target->backend->open(target, code);
    image->module =
        module_open(target->arena, is_vdso ? KERNEL_IMAGE_NAME : code->path, descriptor, build_id, space->search);
    if (descriptor < 0 && !is_vdso && !image->module->elf)
        image->module->problem = arena_printf(target->arena, "%s %s, so it gives no names.", code->path,
                                              code->deleted ? "was deleted or replaced" : "could not be opened");
    VECTOR_PUSH(target->arena, &space->images, image);
}

struct image *space_image_at(struct space *space, uint64_t address)
{
    const struct mapping *code = target_mapping(space->target, address);
    if (!code || !code->executable || !code->path)
        return NULL;
    void **slot = table_slot(space->target->arena, &space->images_by_mapping, code->start);
    if (!*slot)
        image_load(space, code, *slot = ARENA_NEW(space->target->arena, struct image));
    struct image *image = *slot;
    return image->module ? image : NULL;
}

struct image *space_image_named(struct space *space, const char *prefix)
{
    FOR_EACH (mapping, &space->target->mappings)
        if (mapping->executable && mapping->path && text_starts(path_name(mapping->path), prefix))
            return space_image_at(space, mapping->start);
    return NULL;
}

struct image *space_libc(struct space *space)
{
    FOR_EACH (mapping, &space->target->mappings)
        if (mapping->executable && path_is_libc(mapping->path))
            return space_image_at(space, mapping->start);
    return NULL;
}

struct module *space_program(struct space *space)
{
    FOR_EACH (mapping, &space->target->mappings) {
        bool is_programs = text_equal(mapping->path, space->target->executable);
        const struct image *image = is_programs ? space_image_at(space, mapping->start) : NULL;
        if (image)
            return image->module;
    }
    return NULL;
}

uint64_t space_variable_address(struct space *space, const struct image *image, uint64_t address)
{
    struct variable_import import;
    if (!module_variable_import(image->module, address, &import))
        return image->bias + address;
    uint64_t start = target_word(space->target, image->bias + import.slot);
    return start ? start + import.offset : 0;
}

bool space_may_replace_thread_variable(struct space *space, const struct image *image, uint64_t offset)
{
    const char *name = module_thread_variable_import(image->module, offset);
    FOR_EACH (mapping, &space->target->mappings) {
        const struct image *other = name && mapping->executable ? space_image_at(space, mapping->start) : NULL;
        if (other && other->module != image->module && other->thread_block_size && module_exports(other->module, name))
            return true;
    }
    return false;
}

uint64_t space_export(struct space *space, const char *module_prefix, const char *name)
{
    return image_export(space_image_named(space, module_prefix), name);
}

uint64_t image_export(const struct image *image, const char *name)
{
    uint64_t address = image ? module_symbol_address(image->module, name, true) : 0;
    return address ? image->bias + address : 0;
}

bool space_read_constant(struct space *space, const struct image *image, uint64_t address, void *buffer, size_t size)
{
    size_t available = 0;
    const uint8_t *bytes = image ? module_bytes(image->module, address - image->bias, &available) : NULL;
    if (!bytes || available < size)
        return target_read(space->target, address, buffer, size);
    memcpy(buffer, bytes, size);
    return true;
}

struct symbol space_variable_at(struct space *space, uint64_t address)
{
    FOR_EACH (image, &space->images) {
        struct module *module = (*image)->module;
        uint64_t offset = address - (*image)->bias;
        if (!module->dwarf || !module->segments.count || offset < module->segments.items->address ||
            offset >= module->memory_end)
            continue;
        void **known = table_slot(space->target->arena, &space->variables_by_address, address);
        struct symbol symbol = *known ? *(struct symbol *)*known : module_variable_at(module, offset, false);
        *known = *known ? *known : arena_copy(space->target->arena, &symbol, sizeof symbol);
        symbol.start += (*image)->bias;
        return symbol;
    }
    return (struct symbol){0};
}
