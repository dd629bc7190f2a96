#include "core/debuginfo/program.h"

#include "core/arch/architecture.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/elf_file.h"

#include <gelf.h>
#include <stdio.h>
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
    int descriptor = file_open(path, &(struct error){0});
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

bool program_is_32_bit(struct arena *arena, const char *path)
{
    const char *head = head_read(arena, path);
    return text_starts(head, ELFMAG) && head[EI_CLASS] == ELFCLASS32;
}

bool program_is_go(struct arena *arena, const char *path)
{
    Elf *elf = elf_open_path(arena, path);
    return elf && elf_section_named(elf, ".go.buildinfo");
}

// `section` holds strings that each end in NUL.
static bool section_has_string(Elf *elf, const char *section, const char *start)
{
    Elf_Scn *found = elf ? elf_section_named(elf, section) : NULL;
    Elf_Data *data = found ? elf_getdata(found, NULL) : NULL;
    char wanted[32] = "";
    snprintf(wanted + 1, sizeof wanted - 1, "%s", start);
    return data && data->d_buf && memmem(data->d_buf, data->d_size, wanted, strlen(start) + 1);
}

bool program_uses_ptrace(struct arena *arena, const char *path)
{
    static const char *const signs[] = {"ptrace", "__asan_init", "__lsan_", "__hwasan_init", "liblsan.", "libasan."};
    Elf *elf = elf_open_path(arena, path);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (section_has_string(elf, ".dynstr", signs[i]))
            return true;
    return section_has_string(elf, ".strtab", "__lsan_") || text_starts(path_name(path), "lldb") ||
           text_starts(path_name(path), "valgrind");
}

bool program_is_loadable(struct arena *arena, const char *path)
{
    if (program_is_32_bit(arena, path))
        return true;
    Elf *elf = elf_open_path(arena, path);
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

static const char *loader_of(struct arena *arena, Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_INTERP)
            continue;
        Elf_Data *data = elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_BYTE);
        return data && data->d_buf ? arena_strndup(arena, data->d_buf, data->d_size) : "";
    }
    return NULL;
}

// The highest N among a library's symbol versions GLIBC_2.N, or 0 if it is not glibc's.
static int glibc_version_of(struct arena *arena, const char *library)
{
    Elf *elf = elf_open_path(arena, library);
    Elf_Scn *section = elf ? elf_section_named(elf, ".gnu.version_d") : NULL;
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Verdef version;
    GElf_Verdaux name;
    int highest = 0;
    for (size_t at = 0; data && at < data->d_size; at += version.vd_next ? version.vd_next : data->d_size) {
        if (!gelf_getverdef(data, (int)at, &version) || !gelf_getverdaux(data, (int)(at + version.vd_aux), &name))
            break;
        const char *number = text_after(elf_strptr(elf, elf64_getshdr(section)->sh_link, name.vda_name), "GLIBC_2.");
        int minor = number ? (int)strtol(number, NULL, 10) : 0;
        highest = minor > highest ? minor : highest;
    }
    return highest;
}

int program_glibc_version(struct arena *arena, const char *path)
{
    const char *loader = loader_of(arena, elf_open_path(arena, path));
    const char *real = loader ? path_real(arena, loader) : NULL;
    return real ? glibc_version_of(arena, path_join(arena, path_folder(arena, real), "libc.so.6")) : 0;
}

const char *program_trusted_loader(struct arena *arena, const char *path)
{
    Elf *elf = elf_open_path(arena, path);
    const char *named = loader_of(arena, elf), *own = loader_of(arena, elf_open_path(arena, "/proc/self/exe"));
    const char *real = named && own ? path_real(arena, named) : NULL;
    bool has_auditor =
        elf_dynamic_texts(arena, elf, DT_AUDIT).count || elf_dynamic_texts(arena, elf, DT_DEPAUDIT).count;
    return real && text_equal(real, path_real(arena, own)) && !has_auditor ? own : NULL;
}

static bool elf_is_program(Elf *elf, const GElf_Ehdr *header)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_DYNAMIC && dynamic_is_pie(elf, &segment))
            return true;
    return header->e_type == ET_EXEC;
}

struct obstacle program_obstacle(struct arena *arena, const char *path)
{
    const char *use_core = "use `faultline core` on its core files";
    const char *unsupported = arena_printf(arena, "only %s is supported", architecture.name);
    const char *head = head_read(arena, path);
    struct stat file;
    if (!text_starts(head, ELFMAG) || stat(path, &file) != 0)
        return (struct obstacle){0};
    if (head[EI_CLASS] == ELFCLASS32)
        return (struct obstacle){"it is a 32-bit program", unsupported};
    Elf *elf = elf_open_path(arena, path);
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header))
        return (struct obstacle){0};
    if (header.e_machine != architecture.elf_machine)
        return (struct obstacle){arena_printf(arena, "it is for another processor than %s", architecture.name),
                                 unsupported};
    if (file.st_mode & (S_ISUID | S_ISGID))
        return (struct obstacle){"it is setuid or setgid, so the loader ignores LD_PRELOAD for other users", use_core};
    if (getxattr(path, "security.capability", NULL, 0) > 0)
        return (struct obstacle){"it has file capabilities, so the loader ignores LD_PRELOAD", use_core};
    const char *loader = loader_of(arena, elf);
    if (!loader)
        return (struct obstacle){elf_is_program(elf, &header) ? "it is statically linked" : NULL, use_core};
    if (!file_exists(loader))
        return (struct obstacle){arena_printf(arena, "its loader, %s, is missing", loader), "it cannot start here"};
    if (text_starts(path_name(loader), "ld-musl"))
        return (struct obstacle){"it is linked against musl, where the shim loads but does nothing", use_core};
    return (struct obstacle){0};
}
