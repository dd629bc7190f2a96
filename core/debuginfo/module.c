#include "core/debuginfo/module.h"

#include "core/base/buffer.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <sys/stat.h>

enum { COMPRESSED_WITH_ZSTD = 2 };

static void elf_release(void *elf)
{
    elf_end(elf);
}

static void dwarf_release(void *dwarf)
{
    dwarf_end(dwarf);
}

Elf *elf_open(struct arena *arena, int descriptor)
{
    if (descriptor < 0)
        return NULL;
    descriptor_defer_close(arena, descriptor);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    arena_defer(arena, elf_release, elf);
    return elf && elf_kind(elf) == ELF_K_ELF && gelf_getclass(elf) == ELFCLASS64 ? elf : NULL;
}

const char *build_id_text(struct arena *arena, const uint8_t *bytes, size_t size)
{
    struct buffer text = buffer_in(arena);
    for (size_t i = 0; i < size; i++)
        buffer_add_bytes(&text, (char[]){"0123456789abcdef"[bytes[i] >> 4], "0123456789abcdef"[bytes[i] & 15]}, 2);
    return text.text;
}

const char *elf_build_id(struct arena *arena, Elf *elf)
{
    const void *bytes;
    ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
    return size > 0 ? build_id_text(arena, bytes, (size_t)size) : NULL;
}

Elf_Scn *elf_section_named(Elf *elf, const char *name)
{
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        if (header && header->sh_type != SHT_NOBITS && text_equal(elf_strptr(elf, names, header->sh_name), name))
            return section;
    }
    return NULL;
}

struct module *module_open(struct arena *arena, const char *path, int descriptor, const char *build_id,
                           const struct debug_search *search)
{
    struct module *module = ARENA_NEW(arena, struct module);
    *module = (struct module){.arena = arena, .search = search, .path = path, .elf = elf_open(arena, descriptor)};
    const char *found = elf_build_id(arena, module->elf);
    module->build_id = build_id ? build_id : found;
    struct stat file;
    if (module->elf && !text_equal(module->build_id, found)) {
        module->problem =
            arena_printf(arena, "%s is not the build that ran (its build id is %s, not %s), so it was not used.", path,
                         found ? found : "missing", build_id);
        module->elf = NULL;
    } else if (module->elf && fstat(descriptor, &file) == 0) {
        module->built = file.st_mtim;
    }
    // An unstripped copy among the debug files serves for the file itself.
    const char *copy = !module->elf && search->folders.count ? debug_file_by_build_id(arena, search, build_id) : NULL;
    Elf *elf = copy ? elf_open(arena, file_open(copy, &(struct error){""})) : NULL;
    if (elf_section_named(elf, ".text") && text_equal(elf_build_id(arena, elf), build_id)) {
        module->elf = elf;
        module->problem = NULL;
    }
    return module;
}

static Elf_Scn *debug_info_section(Elf *elf)
{
    Elf_Scn *section = elf_section_named(elf, ".debug_info");
    return section ? section : elf_section_named(elf, ".zdebug_info");
}

Elf *module_debug_elf(struct module *module)
{
    if (!module->has_sought_debug_file) {
        module->has_sought_debug_file = true;
        if (!debug_info_section(module->elf))
            module->debug_elf = debug_file_find(module);
    }
    return module->debug_elf;
}

Dwarf *module_dwarf(struct module *module)
{
    if (module->has_sought_dwarf)
        return module->dwarf;
    module->has_sought_dwarf = true;
    Elf *elf = module_debug_elf(module) ? module->debug_elf : module->elf;
    Elf_Scn *section = debug_info_section(elf);
    if (!section)
        return NULL;
    GElf_Chdr compression;
    bool is_zstd = gelf_getchdr(section, &compression) && compression.ch_type == COMPRESSED_WITH_ZSTD;
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    arena_defer(module->arena, dwarf_release, dwarf);
    debug_file_attach_shared(module, dwarf);
    Dwarf_CU *unit;
    if (dwarf && dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, NULL, NULL) == 0) {
        module->problem = NULL;
        return module->dwarf = dwarf;
    }
    module->problem = arena_printf(module->arena, "The debug info of %s is unreadable: %s.", path_name(module->path),
                                   is_zstd ? "this libdw lacks zstd; compress it with zlib" : "it is damaged");
    return NULL;
}

const uint8_t *module_bytes(const struct module *module, uint64_t address, size_t *size)
{
    size_t count = 0, file_size = 0;
    const Elf64_Phdr *segments =
        module->elf && elf_getphdrnum(module->elf, &count) == 0 ? elf64_getphdr(module->elf) : NULL;
    const uint8_t *file = segments ? (const uint8_t *)elf_rawfile(module->elf, &file_size) : NULL;
    for (size_t i = 0; file && i < count; i++) {
        const Elf64_Phdr *segment = &segments[i];
        uint64_t into = address - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && into < segment->p_filesz && segment->p_offset <= file_size &&
            segment->p_filesz <= file_size - segment->p_offset) {
            *size = segment->p_filesz - into;
            return file + segment->p_offset + into;
        }
    }
    return NULL;
}
