#include "preload/crash/module.h"

#include "preload/crash/sys.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#ifndef DLFO_EH_SEGMENT_TYPE // built with an older glibc than it may run on
struct dl_find_object {
    uint64_t dlfo_flags;
    void *dlfo_map_start, *dlfo_map_end;
    struct link_map *dlfo_link_map;
    void *dlfo_eh_frame;
    uint64_t reserved[7];
};
int _dl_find_object(void *address, struct dl_find_object *found);
#endif

#pragma weak _r_debug        // musl has none
#pragma weak _dl_find_object // since glibc 2.35

const struct link_map *module_program(void)
{
    return &_r_debug ? _r_debug.r_map : NULL;
}

const struct link_map *module_self(void)
{
    const struct link_map *module = module_program();
    while (module && module->l_ld != _DYNAMIC)
        module = module->l_next;
    return module;
}

const struct link_map *module_next(const struct link_map *module)
{
    const struct link_map *next = __atomic_load_n(&module->l_next, __ATOMIC_ACQUIRE);
    return next && next->l_prev == module ? next : NULL;
}

const struct link_map *module_if_loaded(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object && _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

const struct link_map *module_at(const void *address)
{
    if (_dl_find_object)
        return module_if_loaded(address);
    // Linkers put the dynamic section after the code and the constants.
    const struct link_map *module = module_program();
    while (module && ((uint64_t)address < module->l_addr || (uint64_t)address >= (uint64_t)module->l_ld))
        module = module_next(module);
    return module;
}

struct segments {
    const ElfW(Phdr) * first;
    size_t count;
};

static struct segments module_segments(const struct link_map *module)
{
    if (!module->l_name[0])
        return (struct segments){(const ElfW(Phdr) *)getauxval(AT_PHDR), getauxval(AT_PHNUM)};
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)module->l_addr;
    if (!sys_readable(module->l_addr) || strncmp((const char *)header, ELFMAG, SELFMAG) != 0)
        return (struct segments){0};
    return (struct segments){(const ElfW(Phdr) *)(module->l_addr + header->e_phoff), header->e_phnum};
}

static struct note segment_note(const char *notes, const ElfW(Phdr) * segment, const char *owner, unsigned type)
{
    uint64_t round = segment->p_align == 8 ? 7 : 3;
    for (uint64_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        uint64_t content = (at + sizeof *note + note->n_namesz + round) & ~round;
        if (note->n_type == type && content + note->n_descsz <= segment->p_filesz &&
            strncmp((const char *)(note + 1), owner, note->n_namesz) == 0)
            return (struct note){(const unsigned char *)notes + content, note->n_descsz};
        at = (content + note->n_descsz + round) & ~round;
    }
    return (struct note){0};
}

struct note module_note(const struct link_map *module, const char *owner, unsigned type)
{
    struct segments segments = module_segments(module);
    struct note note = {0};
    for (size_t i = 0; i < segments.count && !note.size; i++)
        if (segments.first[i].p_type == PT_NOTE)
            note = segment_note((const char *)(module->l_addr + segments.first[i].p_vaddr), &segments.first[i], owner,
                                type);
    return note;
}

const void *module_unwind_table(const void *instruction)
{
    struct dl_find_object found;
    if (_dl_find_object)
        return _dl_find_object((void *)instruction, &found) == 0 ? found.dlfo_eh_frame : NULL;
    const struct link_map *module = module_at(instruction);
    struct segments segments = module ? module_segments(module) : (struct segments){0};
    for (size_t i = 0; i < segments.count; i++)
        if (segments.first[i].p_type == PT_GNU_EH_FRAME)
            return (const void *)(module->l_addr + segments.first[i].p_vaddr);
    return NULL;
}

int module_protection_at(const struct link_map *module, const void *address)
{
    struct segments segments = module_segments(module);
    for (const ElfW(Phdr) *segment = segments.first; segment < segments.first + segments.count; segment++)
        if (segment->p_type == PT_LOAD && (uint64_t)address - module->l_addr - segment->p_vaddr < segment->p_memsz)
            return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    return 0;
}
