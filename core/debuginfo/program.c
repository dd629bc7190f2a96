#include "core/debuginfo/program.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/module.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

const char *program_find(struct arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return file_exists(name) ? name : NULL;
    const char *search = getenv("PATH");
    struct strings folders = strings_split(arena, search ? search : "/bin:/usr/bin", ':');
    FOR_EACH (folder, &folders) {
        const char *path = path_join(arena, *folder, name);
        if (file_exists(path) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

static char *head_read(struct arena *arena, const char *path)
{
    enum { HEAD_BYTES = 256 };
    char *head = arena_alloc(arena, HEAD_BYTES + 1);
    int descriptor = file_open(path, &(struct error){""});
    descriptor_defer_close(arena, descriptor);
    if (descriptor >= 0 && read(descriptor, head, HEAD_BYTES) < 0)
        *head = '\0';
    return head;
}

const char *program_interpreter(struct arena *arena, const char *path)
{
    const char *line = text_after(head_read(arena, path), "#!");
    line = line ? line + strspn(line, " \t") : NULL;
    return line ? arena_strndup(arena, line, strcspn(line, " \t\r\n")) : NULL;
}

// Only this flag tells a static PIE from a library, or from the loader itself.
static bool dynamic_is_pie(Elf *elf, const GElf_Phdr *segment)
{
    Elf_Data *data = elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_DYN);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_FLAGS_1)
            return entry.d_un.d_val & DF_1_PIE;
    return false;
}

bool program_is_loadable(struct arena *arena, const char *path)
{
    const char *head = head_read(arena, path);
    if (text_starts(head, ELFMAG) && head[EI_CLASS] == ELFCLASS32)
        return true;
    Elf *elf = elf_open(arena, file_open(path, &(struct error){""}));
    GElf_Ehdr header;
    GElf_Phdr segment;
    size_t size = 0, loads = 0;
    if (!elf || !gelf_getehdr(elf, &header) || header.e_type == ET_CORE || !elf_rawfile(elf, &size))
        return false;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_filesz && segment.p_offset + segment.p_filesz > size)
            return false;
        loads += segment.p_type == PT_LOAD;
    }
    return loads > 0;
}

const char *program_obstacle(struct arena *arena, const char *path)
{
    const char *head = head_read(arena, path);
    struct stat file;
    if (!text_starts(head, ELFMAG) || stat(path, &file) != 0)
        return NULL;
    if (head[EI_CLASS] == ELFCLASS32)
        return "it is a 32-bit program";
    Elf *elf = elf_open(arena, file_open(path, &(struct error){""}));
    GElf_Ehdr header;
    GElf_Phdr segment;
    if (!elf || !gelf_getehdr(elf, &header))
        return NULL;
    if (header.e_machine != EM_X86_64)
        return "it is for another processor than x86-64";
    if (file.st_mode & (S_ISUID | S_ISGID))
        return "it is setuid or setgid, so the loader ignores LD_PRELOAD for other users";
    if (getxattr(path, "security.capability", NULL, 0) > 0)
        return "it has file capabilities, so the loader ignores LD_PRELOAD";
    bool is_program = header.e_type == ET_EXEC;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_INTERP)
            return NULL;
        is_program |= segment.p_type == PT_DYNAMIC && dynamic_is_pie(elf, &segment);
    }
    return is_program ? "it is statically linked" : NULL;
}
