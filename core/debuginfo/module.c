#include "core/debuginfo/module.h"

#include "core/arch/architecture.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/worker.h"
#include "core/debuginfo/elf_file.h"

#include <gelf.h>
#include <sys/stat.h>

enum { COMPRESSED_WITH_ZSTD = 2 };

// The unwinder asks for every word of its tables by itself.
static void segments_list(struct module *module)
{
    size_t file_size = 0;
    const uint8_t *file = module->elf ? (const uint8_t *)elf_rawfile(module->elf, &file_size) : NULL;
    GElf_Phdr header;
    for (int i = 0; file && gelf_getphdr(module->elf, i, &header); i++) {
        module->memory_end = header.p_type == PT_LOAD ? header.p_vaddr + header.p_memsz : module->memory_end;
        if (header.p_type == PT_LOAD && header.p_offset <= file_size && header.p_filesz <= file_size - header.p_offset)
            VECTOR_PUSH(module->arena, &module->segments, {header.p_vaddr, header.p_filesz, file + header.p_offset});
    }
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
        module->is_other_build = true;
    } else if (module->elf && fstat(descriptor, &file) == 0) {
        module->built = file.st_mtim;
    }
    // An unstripped copy among the debug files serves for the file itself.
    const char *copy = !module->elf && search->folders.count ? debug_file_by_build_id(arena, search, build_id) : NULL;
    Elf *elf = elf_open_path(arena, copy);
    if (elf_section_named(elf, ".text") && text_equal(elf_build_id(arena, elf), build_id)) {
        module->elf = elf;
        module->problem = NULL;
    }
    segments_list(module);
    return module;
}

Elf *module_debug_elf(struct module *module)
{
    if (!module->has_sought_debug_file) {
        module->has_sought_debug_file = true;
        if (!elf_debug_info(module->elf))
            module->debug_elf = debug_file_find(module);
    }
    return module->debug_elf;
}

bool module_has_any_file(struct module *module)
{
    return module->elf || module_debug_elf(module);
}

bool module_has_debug_info(struct module *module)
{
    return elf_debug_info(module_debug_elf(module)) || elf_debug_info(module->elf);
}

static Dwarf *dwarf_open(struct module *module)
{
    Elf *elf = module_debug_elf(module) ? module->debug_elf : module->elf;
    Elf_Scn *section = elf_debug_info(elf);
    if (!section)
        return NULL;
    GElf_Chdr compression;
    bool is_zstd = gelf_getchdr(section, &compression) && compression.ch_type == COMPRESSED_WITH_ZSTD;
    Dwarf *dwarf = elf_dwarf(module->arena, elf);
    debug_file_attach_shared(module, dwarf);
    Dwarf_CU *unit;
    if (dwarf && dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, NULL, NULL) == 0) {
        module->problem = NULL;
        return dwarf;
    }
    module->problem = arena_printf(module->arena, "The debug info of %s is unreadable: %s.", path_name(module->path),
                                   is_zstd ? "this libdw lacks zstd; compress it with zlib" : "it is damaged");
    return NULL;
}

// It is the module's step, so that no later pass opens what an earlier attempt has died of.
Dwarf *module_dwarf(struct module *module)
{
    if (module->has_sought_dwarf || !worker_step_begin(module->path))
        return module->dwarf;
    module->has_sought_dwarf = true;
    module->dwarf = dwarf_open(module);
    worker_step_end();
    return module->dwarf;
}

const uint8_t *module_bytes(const struct module *module, uint64_t address, size_t *size)
{
    FOR_EACH (segment, &module->segments) {
        uint64_t into = address - segment->address;
        if (into < segment->size) {
            *size = segment->size - into;
            return segment->bytes + into;
        }
    }
    return NULL;
}

bool module_is_foreign(const struct module *module)
{
    return module->elf && elf64_getehdr(module->elf)->e_machine != architecture.elf_machine;
}

bool module_instruction_at(const struct module *module, uint64_t address, struct instruction *instruction)
{
    size_t size = 0;
    const uint8_t *code = module_bytes(module, address - address % INSTRUCTION_ALIGNMENT, &size);
    return code && !module_is_foreign(module) && architecture.instruction_decode(code, size, address, instruction);
}

const uint8_t *module_section(const struct module *module, const char *name, uint64_t *address, size_t *size)
{
    Elf_Scn *section = elf_section_named(module->elf, name);
    const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    if (!data)
        return NULL;
    *address = elf64_getshdr(section)->sh_addr;
    *size = data->d_size;
    return data->d_buf;
}

uint64_t module_code_end(const struct module *module)
{
    uint64_t end = 0;
    for (Elf_Scn *section = NULL; module->elf && (section = elf_nextscn(module->elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        if (header && (header->sh_flags & SHF_EXECINSTR) && header->sh_addr + header->sh_size > end)
            end = header->sh_addr + header->sh_size;
    }
    return end;
}

bool module_code_segment(const struct module *module, struct code_segment *segment)
{
    GElf_Phdr header;
    for (int i = 0; module->elf && gelf_getphdr(module->elf, i, &header); i++) {
        if (header.p_type == PT_LOAD && (header.p_flags & PF_X)) {
            *segment = (struct code_segment){header.p_vaddr, header.p_offset, header.p_memsz};
            return true;
        }
    }
    return false;
}

bool file_is_whole_module(const char *path)
{
    SCOPED_ARENA(arena);
    Elf *elf = elf_open_path(arena, path);
    size_t file_size = 0;
    GElf_Phdr header;
    bool is_whole = elf && elf_rawfile(elf, &file_size) && gelf_getphdr(elf, 0, &header);
    for (int i = 0; is_whole && gelf_getphdr(elf, i, &header); i++)
        is_whole = header.p_offset + header.p_filesz <= file_size;
    return is_whole;
}
