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
    bool is_loaded = false;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_INTERP)
            return NULL;
        is_loaded |= segment.p_type == PT_LOAD;
    }
    return is_loaded && header.e_entry && header.e_type != ET_CORE && !strstr(path_name(path), ".so")
               ? "it is statically linked"
               : NULL;
}
