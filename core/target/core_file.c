#include "core/target/core_file.h"

#include "core/base/file.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/target/core_stream.h"
#include "core/target/initial_stack.h"
#include "core/target/own_notes.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/procfs.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEGMENTS_MAX = 1 << 20, NOTE_MAX = 64 << 20, NOTES_MAX = 1 << 20, FILE_SEGMENTS_MAX = 64, OPEN_FILES_MAX = 512 };

struct core {
    struct core_request request;
    int descriptor;
    uint64_t entry, kernel_image, page_size, random_bytes, file_name;
    struct VECTOR_OF(Elf64_Phdr) loads; // sorted
    struct mappings files;
    char *maps;                       // only in one of our own
    struct table descriptors_by_path; // plus two
    struct table matches_by_path;
};

static bool bytes_read(int descriptor, uint64_t offset, void *buffer, size_t size)
{
    return offset <= INT64_MAX - size && pread(descriptor, buffer, size, (off_t)offset) == (ssize_t)size;
}

static int segment_holds(const void *address, const void *item)
{
    const Elf64_Phdr *segment = item;
    return *(const uint64_t *)address < segment->p_vaddr
               ? -1
               : *(const uint64_t *)address - segment->p_vaddr >= segment->p_memsz;
}

static const Elf64_Phdr *segment_at(const struct core *core, uint64_t address)
{
    return core->loads.count
               ? bsearch(&address, core->loads.items, core->loads.count, sizeof(Elf64_Phdr), segment_holds)
               : NULL;
}

// The first page of a mapped file, which the kernel and gcore both keep so that the build can be told.
static bool first_page_read(const struct core *core, const char *path, uint8_t *page)
{
    FOR_EACH (file, &core->files) {
        const Elf64_Phdr *segment =
            file->offset == 0 && text_equal(file->path, path) ? segment_at(core, file->start) : NULL;
        if (segment && segment->p_vaddr == file->start && segment->p_filesz >= PAGE_BYTES)
            return bytes_read(core->descriptor, segment->p_offset, page, PAGE_BYTES);
    }
    return false;
}

static enum build_match file_match(const struct core *core, const char *path, int descriptor)
{
    uint8_t kept[PAGE_BYTES], found[PAGE_BYTES] = {0};
    if (!first_page_read(core, path, kept) || pread(descriptor, found, sizeof found, 0) < 0)
        return BUILD_UNKNOWN;
    return first_pages_match(kept, found);
}

// The file that stands for `path`: the one named, or the sysroot's, or failing that this machine's own.
static int file_choose(struct target *target, const char *path)
{
    const struct core *core = target->state;
    struct error ignored;
    if (core->request.program && text_equal(path, target->executable))
        return file_open(core->request.program, &ignored);
    const char *root = core->request.sysroot;
    int descriptor = root ? file_open(arena_printf(target->arena, "%s%s", root, path), &ignored) : -1;
    return descriptor >= 0 ? descriptor : file_open(path, &ignored);
}

// Another build's bytes would give false code, constants and frames.
static int core_open_mapping(struct target *target, const struct mapping *mapping)
{
    struct core *core = target->state;
    int descriptor = file_choose(target, mapping->path);
    enum build_match match = descriptor < 0 ? BUILD_UNKNOWN : file_match(core, mapping->path, descriptor);
    *table_text_slot(target->arena, &core->matches_by_path, mapping->path) = (void *)(intptr_t)match;
    if (match != BUILD_OTHER)
        return descriptor;
    close(descriptor);
    return -1;
}

enum build_match core_file_match(struct target *target, const char *path)
{
    return (enum build_match)(intptr_t)*table_text_slot(target->arena, &((struct core *)target->state)->matches_by_path,
                                                        path);
}

static int mapped_file(struct target *target, const struct mapping *mapping)
{
    struct core *core = target->state;
    void **slot = table_text_slot(target->arena, &core->descriptors_by_path, mapping->path);
    if (!*slot) {
        int descriptor = core->descriptors_by_path.count <= OPEN_FILES_MAX ? core_open_mapping(target, mapping) : -1;
        descriptor_defer_close(target->arena, descriptor);
        *slot = (void *)(intptr_t)(descriptor + 2);
    }
    return (int)(intptr_t)*slot - 2;
}

static bool core_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    const struct core *core = target->state;
    const Elf64_Phdr *segment = segment_at(core, address);
    bool was_dumped = segment && address - segment->p_vaddr < segment->p_filesz;
    if (was_dumped && address - segment->p_vaddr + size <= segment->p_filesz &&
        bytes_read(core->descriptor, segment->p_offset + address - segment->p_vaddr, buffer, size))
        return true;
    // A core leaves out what is unchanged from a file. Of what was cut off its end, only an ELF header is sure to be.
    const struct mapping *mapping = target_mapping(target, address);
    if (was_dumped && !(mapping && mapping->offset == 0 && address == mapping->start))
        return false;
    if (!mapping || !mapping->readable || size > PAGE_BYTES || (core->maps ? !segment : mapping->writable))
        return false;
    memset(buffer, 0, size);
    if (!text_starts(mapping->path, "/"))
        return core->maps;
    return pread(mapped_file(target, mapping), buffer, size,
                 (off_t)((mapping->offset + address - mapping->start) & INT64_MAX)) > 0 &&
           (!was_dumped || memcmp(buffer, ELFMAG, SELFMAG) == 0);
}

static void file_note_read(struct target *target, struct core *core, const char *note, size_t size)
{
    uint64_t head[2], entry[3];
    if (size < sizeof head)
        return;
    memcpy(head, note, sizeof head);
    if (head[0] > (size - sizeof head) / sizeof entry)
        return;
    const char *name = note + sizeof head + head[0] * sizeof entry;
    for (uint64_t i = 0; i < head[0] && name < note + size; i++, name += strlen(name) + 1) {
        memcpy(entry, note + sizeof head + i * sizeof entry, sizeof entry);
        char *path = arena_strdup(target->arena, name);
        bool is_deleted = path_strip_deleted(path);
        VECTOR_PUSH(target->arena, &core->files,
                    {entry[0], entry[1], entry[2] * head[1], .readable = true, .deleted = is_deleted, .path = path});
    }
}

static void thread_note_read(struct target *target, const char *note)
{
    struct elf_prstatus status;
    uint64_t words[USER_REGS_WORDS];
    memcpy(&status, note, sizeof status);
    memcpy(words, status.pr_reg, sizeof words);
    struct target_thread thread = {.tid = status.pr_pid};
    thread.registers = architecture.registers_from_user_regs(words, &thread.thread_pointer, &thread.system_call);
    if (!target->threads.count && !target->signal.si_signo)
        target->signal.si_signo = status.pr_cursig;
    VECTOR_PUSH(target->arena, &target->threads, thread);
}

static bool note_has_thread_pointer(uint32_t type)
{
    return architecture.thread_pointer_note && type == architecture.thread_pointer_note;
}

// The note has only the start of a command line. A word that it cuts may be a secret that no longer looks like one.
static struct strings command_start_split(struct arena *arena, const struct elf_prpsinfo *process)
{
    const char *line = arena_strndup(arena, process->pr_psargs, sizeof process->pr_psargs);
    if (strlen(line) + 1 >= sizeof process->pr_psargs) {
        const char *space = strrchr(line, ' ');
        line = arena_printf(arena, "%.*s...", (int)(space ? (size_t)(space + 1 - line) : strlen(line)), line);
    }
    return strings_split(arena, text_trim(arena, line), ' ');
}

static void own_note_read(struct target *target, struct core *core, uint32_t type, const char *note)
{
    const char *letters = PAGE_FAULT_LETTERS, *letter = *note ? strchr(letters, *note) : NULL;
    if (type == OWN_NOTE_MAPS)
        core->maps = arena_strdup(target->arena, note);
    else if (type == OWN_NOTE_THREAD_NAME && target->threads.count)
        target->threads.items[target->threads.count - 1].name = arena_strdup(target->arena, note);
    else if (type == OWN_NOTE_DIRECTORY)
        target->cwd = arena_strdup(target->arena, note);
    else if (type == OWN_NOTE_PAGE_FAULT && letter)
        target->page_fault = (enum page_fault)(letter - letters);
}

// `note` ends in an extra NUL.
static void note_read(struct target *target, struct core *core, uint32_t type, const char *note, size_t size)
{
    struct elf_prpsinfo process;
    uint8_t vectors[VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE];
    if (type == NT_PRSTATUS && size >= sizeof(struct elf_prstatus)) {
        thread_note_read(target, note);
    } else if (target->threads.count == 1 && !target->threads.items[0].registers.vectors &&
               architecture.note_vectors_read(type, (const uint8_t *)note, size, vectors)) {
        registers_set_vectors(&target->threads.items[0].registers, arena_copy(target->arena, vectors, sizeof vectors));
    } else if (note_has_thread_pointer(type) && size >= WORD_SIZE && target->threads.count) {
        memcpy(&target->threads.items[target->threads.count - 1].thread_pointer, note, WORD_SIZE);
    } else if (type == NT_SIGINFO && size >= sizeof target->signal && target->threads.count <= 1) {
        memcpy(&target->signal, note, sizeof target->signal);
    } else if (type == NT_PRPSINFO && size >= sizeof process) {
        memcpy(&process, note, sizeof process);
        target->pid = process.pr_pid;
        target->argv = command_start_split(target->arena, &process);
    } else if (type == NT_FILE) {
        file_note_read(target, core, note, size);
    } else {
        own_note_read(target, core, type, note);
    }
    Elf64_auxv_t value;
    for (size_t at = 0; type == NT_AUXV && at + sizeof value <= size; at += sizeof value) {
        memcpy(&value, note + at, sizeof value);
        core->entry = value.a_type == AT_ENTRY ? value.a_un.a_val : core->entry;
        core->page_size = value.a_type == AT_PAGESZ ? value.a_un.a_val : core->page_size;
        core->kernel_image = value.a_type == AT_SYSINFO_EHDR ? value.a_un.a_val : core->kernel_image;
        core->random_bytes = value.a_type == AT_RANDOM ? value.a_un.a_val : core->random_bytes;
        core->file_name = value.a_type == AT_EXECFN ? value.a_un.a_val : core->file_name;
    }
}

static bool note_is_wanted(uint32_t type)
{
    return type == NT_PRSTATUS || type == NT_FPREGSET || type == NT_SIGINFO || type == NT_PRPSINFO || type == NT_FILE ||
           type == NT_AUXV || note_has_thread_pointer(type) || type == architecture.scalable_vectors_note ||
           (type >= OWN_NOTE_MAPS && type <= OWN_NOTE_PAGE_FAULT);
}

static void notes_read(struct target *target, struct core *core, const Elf64_Phdr *segment, uint64_t file_size)
{
    Elf64_Nhdr header;
    for (uint64_t at = 0, count = 0; count++ < NOTES_MAX && at + sizeof header <= segment->p_filesz &&
                                     bytes_read(core->descriptor, segment->p_offset + at, &header, sizeof header);) {
        uint64_t content = at + sizeof header + ((header.n_namesz + 3ULL) & ~3ULL);
        uint32_t type = header.n_type;
        at = content + ((header.n_descsz + 3ULL) & ~3ULL);
        if (header.n_descsz > NOTE_MAX || header.n_descsz > file_size || !note_is_wanted(type))
            continue;
        SCOPED_ARENA(scratch);
        char *note = arena_alloc(scratch, header.n_descsz + 1);
        if (bytes_read(core->descriptor, segment->p_offset + content, note, header.n_descsz))
            note_read(target, core, type, note, header.n_descsz);
    }
}

// gcore writes no segment for a mapping that is unchanged, so its permissions have to come from its file.
static bool file_has_code_at(int descriptor, uint64_t offset, uint64_t page_size)
{
    Elf64_Ehdr file;
    Elf64_Phdr segment;
    if (!bytes_read(descriptor, 0, &file, sizeof file) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0)
        return descriptor < 0 && offset;
    for (size_t i = 0; i < file.e_phnum && i < FILE_SEGMENTS_MAX &&
                       bytes_read(descriptor, file.e_phoff + i * sizeof segment, &segment, sizeof segment);
         i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) && offset == (segment.p_offset & -page_size))
            return true;
    return false;
}

static int mapping_compare(const void *left, const void *right)
{
    return COMPARE(((const struct mapping *)left)->start, ((const struct mapping *)right)->start);
}

static int segment_compare(const void *left, const void *right)
{
    return COMPARE(((const Elf64_Phdr *)left)->p_vaddr, ((const Elf64_Phdr *)right)->p_vaddr);
}

static void permissions_set(struct mapping *mapping, const Elf64_Phdr *segment)
{
    mapping->readable = segment->p_flags & PF_R;
    mapping->writable = segment->p_flags & PF_W;
    mapping->executable = segment->p_flags & PF_X;
}

static void mappings_build(struct target *target, struct core *core)
{
    VECTOR_SORT(&core->loads, segment_compare);
    VECTOR_SORT(&core->files, mapping_compare);
    target->mappings = core->files;
    const struct mapping *program = target_mapping(target, core->entry);
    target->executable = program ? program->path : NULL;
    if (core->maps) {
        target->mappings = (struct mappings){0};
        target_set_mappings(target, core->maps);
        VECTOR_SORT(&target->mappings, mapping_compare);
        return;
    }
    struct mappings all = {0};
    FOR_EACH (file, &core->files) {
        if (segment_at(core, file->start))
            permissions_set(file, segment_at(core, file->start));
        else
            file->executable =
                file == program || file_has_code_at(mapped_file(target, file), file->offset, core->page_size);
        VECTOR_PUSH(target->arena, &all, *file);
    }
    FOR_EACH (segment, &core->loads)
        if (!target_mapping(target, segment->p_vaddr))
            permissions_set(VECTOR_PUSH(target->arena, &all,
                                        {segment->p_vaddr, segment->p_vaddr + segment->p_memsz,
                                         .path = segment->p_vaddr == core->kernel_image ? "[vdso]" : NULL}),
                            segment);
    VECTOR_SORT(&all, mapping_compare);
    target->mappings = all;
}

static bool header_read(int descriptor, const char *path, Elf64_Ehdr *header, struct error *error)
{
    if (!bytes_read(descriptor, 0, header, sizeof *header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return error_set(error, "%s: is not a core file; if it is compressed, unpack it first", path);
    if (header->e_type != ET_CORE)
        return error_set(error, "%s: is a program or library, not a core file", path);
    if (header->e_machine != architecture.elf_machine && processor_name(header->e_machine))
        return error_set(error, "%s: is from a process on %s, and this faultline reads only cores from %s", path,
                         processor_name(header->e_machine), architecture.name);
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != architecture.elf_machine)
        return error_set(error, "%s: is not from an %s process", path, architecture.name);
    return true;
}

const char *core_request_name(const struct core_request *request)
{
    return text_equal(request->path, "-") ? "standard input" : request->path;
}

struct target *core_file_open(struct arena *arena, const struct core_request *request, uint64_t *missing_bytes,
                              struct error *error)
{
    static const struct target_backend backend = {core_read, core_open_mapping, NULL};
    int descriptor = text_equal(request->path, "-") ? core_stream_take(error) : file_open(request->path, error);
    const char *name = core_request_name(request);
    struct core *core = arena_copy(
        arena, &(struct core){.request = *request, .descriptor = descriptor, .page_size = PAGE_BYTES}, sizeof *core);
    struct target *target = target_create(arena, &backend, core);
    descriptor_defer_close(arena, core->descriptor);
    Elf64_Ehdr header;
    Elf64_Shdr first_section;
    struct stat file;
    if (core->descriptor < 0 || !header_read(core->descriptor, name, &header, error) ||
        fstat(core->descriptor, &file) != 0)
        return NULL;
    uint64_t count = header.e_phnum, end = 0;
    if (count == PN_XNUM && bytes_read(core->descriptor, header.e_shoff, &first_section, sizeof first_section))
        count = first_section.sh_info;
    Elf64_Phdr segment;
    for (uint64_t i = 0, notes = 0;
         i < count && i < SEGMENTS_MAX &&
         bytes_read(core->descriptor, header.e_phoff + i * sizeof segment, &segment, sizeof segment);
         i++) {
        if (segment.p_type == PT_LOAD)
            VECTOR_PUSH(arena, &core->loads, segment);
        else if (segment.p_type == PT_NOTE && notes++ < 2)
            notes_read(target, core, &segment, (uint64_t)file.st_size);
        end = segment.p_offset + segment.p_filesz > end ? segment.p_offset + segment.p_filesz : end;
    }
    *missing_bytes = end > (uint64_t)file.st_size ? end - (uint64_t)file.st_size : 0;
    if (!target->threads.count) {
        error_set(error, "%s: is cut short or damaged, and has lost its threads' registers", name);
        return NULL;
    }
    if (*missing_bytes && !core->files.count) { // the signal's cause comes just before
        error_set(error, "%s: is cut short, and has lost the list of the process's files", name);
        return NULL;
    }
    target->dump_time = file.st_mtime > 0 ? file.st_mtime : 1;
    mappings_build(target, core);
    target_settle_rewound_calls(target);
    initial_stack_read(target, core->random_bytes, core->file_name);
    return target;
}
