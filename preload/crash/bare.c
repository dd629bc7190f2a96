#include "preload/crash/bare.h"

#include "preload/crash/output.h"
#include "preload/crash/startup.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

static const char *signal_name(int number)
{
    static const char names[][8] = {
        [SIGSEGV] = "SIGSEGV", [SIGBUS] = "SIGBUS",   [SIGILL] = "SIGILL", [SIGFPE] = "SIGFPE",
        [SIGABRT] = "SIGABRT", [SIGTRAP] = "SIGTRAP", [SIGSYS] = "SIGSYS"};
    return names[number];
}

static void build_id_add_from_notes(struct line *line, const char *notes, const ElfW(Phdr) * segment)
{
    uint64_t round = segment->p_align == 8 ? 7 : 3;
    for (uint64_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        uint64_t content = (at + sizeof *note + note->n_namesz + round) & ~round;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && content + note->n_descsz <= segment->p_filesz) {
            line_add(line, " build-id ");
            for (uint32_t i = 0; i < note->n_descsz; i++)
                line_add_number(line, (uint8_t)notes[content + i], 16, 2);
        }
        at = (content + note->n_descsz + round) & ~round;
    }
}

static void build_id_add(struct line *line, const ElfW(Ehdr) * header, uint64_t bias)
{
    if (!sys_readable((uint64_t)header) || strncmp((const char *)header, ELFMAG, SELFMAG) != 0)
        return;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)((const char *)header + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_NOTE)
            build_id_add_from_notes(line, (const char *)(bias + segments[i].p_vaddr), &segments[i]);
}

static void place_add(struct line *line, uint64_t instruction)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)instruction, &found) != 0) {
        line_add(line, "0x");
        line_add_number(line, instruction, 16, 1);
        return;
    }
    const struct link_map *module = found.dlfo_link_map;
    char executable[PATH_MAX] = "";
    if (module->l_name[0])
        line_add_printable(line, module->l_name);
    else if (SYS(readlink, "/proc/thread-self/exe", executable, sizeof executable - 1) > 0)
        line_add_printable(line, executable);
    else
        line_add_printable(line, (const char *)process_record.arguments);
    line_add(line, "+0x");
    line_add_number(line, instruction - module->l_addr, 16, 1);
    // The main program's reported start can be that of any of its segments.
    uint64_t header = module->l_name[0] ? (uint64_t)found.dlfo_map_start : getauxval(AT_PHDR) & -(uint64_t)PAGE_BYTES;
    build_id_add(line, (const ElfW(Ehdr) *)header, module->l_addr);
}

void bare_lines_print(const siginfo_t *info, uint64_t instruction, const char *reason)
{
    char text[PATH_MAX + 512];
    struct line line = LINE_IN(text);
    line_add(&line, "faultline: pid ");
    line_add_number(&line, (uint64_t)SYS(getpid), 10, 1);
    line_add(&line, " crashed: ");
    line_add(&line, signal_name(info->si_signo));
    if (info->si_code > 0 && info->si_code != SI_KERNEL) {
        line_add(&line, " at 0x");
        line_add_number(&line, (uint64_t)info->si_addr, 16, 1);
    }
    line_add(&line, "\nfaultline: in ");
    place_add(&line, instruction);
    line_add(&line, "\nfaultline: ");
    line_add(&line, reason);
    line_add(&line, "; `faultline annotate` resolves these lines\n");
    output_write(text, line.length);
}
