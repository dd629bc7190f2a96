#include "core/collect/library.h"

#include "core/arch/registers.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"

#include <dwarf.h>
#include <gelf.h>
#include <string.h>

// A long log may name any number of modules, and each open one costs descriptors and memory.
enum { OPEN_MODULES_MAX = 128 };

struct library {
    struct arena *arena; // of the open modules
    const struct debug_search *search;
    const struct strings *binaries;
    struct table modules;
    struct report *report;
    struct line_policy policy;
};

static void library_release(void *library)
{
    arena_destroy(((struct library *)library)->arena);
}

struct library *library_create(struct arena *arena, const struct debug_search *search, const struct strings *binaries)
{
    struct library *library = arena_copy(
        arena, &(struct library){.arena = arena_create(), .search = search, .binaries = binaries}, sizeof *library);
    arena_defer(arena, library_release, library);
    return library;
}

static const char *file_build_id(struct arena *arena, const char *path)
{
    SCOPED_ARENA(scratch);
    return elf_build_id(arena, elf_open(scratch, file_open(path, &(struct error){""})));
}

static const char *file_choose(const struct library *library, const char *path, const char *build_id)
{
    struct arena *arena = library->arena;
    const char *by_name = NULL, *root = library->search->sysroot;
    FOR_EACH (binary, library->binaries) {
        if (build_id && text_equal(file_build_id(arena, *binary), build_id))
            return *binary;
        by_name = text_equal(path_name(*binary), path_name(path)) ? *binary : by_name;
    }
    if (by_name && !(build_id && text_equal(file_build_id(arena, path), build_id)))
        return by_name;
    // The kernel's log gives only a file name.
    const char *system =
        strchr(path, '/') || file_exists(path) ? path : arena_printf(arena, "/usr/lib/x86_64-linux-gnu/%s", path);
    const char *rooted = root && *system == '/' ? arena_printf(arena, "%s%s", root, system) : system;
    if (file_exists(rooted))
        return *rooted == '/' ? rooted : path_join(arena, path_current_directory(arena), rooted);
    return path;
}

static struct module *module_for(struct library *library, const char *path, const char *build_id)
{
    void **slot = table_text_slot(library->arena, &library->modules,
                                  arena_printf(library->report->arena, "%s %s", build_id ? build_id : "", path));
    if (!*slot) {
        const char *file = arena_strdup(library->arena, file_choose(library, path, build_id));
        *slot = module_open(library->arena, file, file_open(file, &(struct error){""}),
                            arena_strdup(library->arena, build_id), library->search);
    }
    return *slot;
}

static bool offset_settle(struct module *module, struct frame *frame)
{
    if (frame->offset_base == OFFSET_IN_FUNCTION) {
        uint64_t start = module_symbol_address(module, frame->function, false);
        frame->offset += start;
        return start;
    }
    GElf_Phdr segment;
    for (int i = 0; frame->offset_base != OFFSET_ADDRESS && module->elf && gelf_getphdr(module->elf, i, &segment);
         i++) {
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
            continue;
        frame->offset += frame->offset_base == OFFSET_IN_FILE ? segment.p_vaddr - segment.p_offset
                                                              : segment.p_vaddr & -(uint64_t)PAGE_BYTES;
        return frame->offset - segment.p_vaddr < segment.p_memsz;
    }
    return frame->offset_base == OFFSET_ADDRESS;
}

static bool is_signal_trampoline(const struct module *module, const struct frame *frame)
{
    size_t size = 0;
    const uint8_t *code = module_bytes(module, frame->offset + 1, &size);
    return code && size >= SIGNAL_RETURN_SIZE && code_is_signal_return(code);
}

// Debuggers and valgrind shorten source paths. The binary's own debug info has them whole.
static const char *source_complete(struct library *library, const char *file)
{
    struct arena *arena = library->report->arena;
    struct strings programs = *library->binaries;
    programs.capacity = 0;
    if (library->report->process.executable)
        VECTOR_PUSH(arena, &programs, library->report->process.executable);
    const char *found = NULL, *tail = arena_printf(arena, "/%s", file + strspn(file, "./"));
    FOR_EACH (program, &programs) {
        Dwarf *dwarf = module_dwarf(module_for(library, *program, NULL));
        Dwarf_Die die;
        Dwarf_Attribute folder;
        for (Dwarf_CU *unit = NULL; dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
            const char *name = dwarf_diename(&die);
            const char *path = text_ends(name, path_name(file))
                                   ? path_join(arena, dwarf_formstring(dwarf_attr(&die, DW_AT_comp_dir, &folder)), name)
                                   : NULL;
            if (text_ends(path, tail) && found && !text_equal(found, path))
                return file;
            found = text_ends(path, tail) ? path : found;
        }
    }
    return found ? found : file;
}

static void frame_keep(struct library *library, struct frames *resolved, struct frame frame)
{
    if (frame.offset_base != OFFSET_ADDRESS)
        frame.offset = 0;
    if (frame.file && *frame.file != '/' && !frame.module)
        frame.file = source_complete(library, frame.file);
    VECTOR_PUSH(library->report->arena, resolved, frame);
}

static void stack_resolve(struct frames *frames, struct origin *origin, void *argument)
{
    (void)origin;
    struct library *library = argument;
    struct report *report = library->report;
    struct frames resolved = {0};
    bool follows_trampoline = false;
    FOR_EACH (original, frames) {
        struct frame frame = *original;
        bool is_open = !frame.file && frame.module && (frame.offset || frame.offset_base) &&
                       library->modules.count < OPEN_MODULES_MAX * 2;
        // A saved report knew its build ids, so without one the file may since have been rebuilt.
        struct module *module = is_open && (frame.build_id || !report->fingerprint)
                                    ? module_for(library, frame.module, frame.build_id)
                                    : NULL;
        bool is_settled = module && (module->elf || module_debug_elf(module)) && offset_settle(module, &frame);
        if (frame.function && !report->fingerprint)
            frame.function = name_from_symbol(report->arena, name_shorten(report->arena, frame.function));
        if (!is_settled) {
            if (module && module->problem)
                report_note(report, "%s", module->problem);
            else if (module && !report->fingerprint && policy_wants_lines(&library->policy, module))
                report_note(report, "%s was not found, or is another build; point at it with --binary.", frame.module);
            frame_keep(library, &resolved, frame);
        } else if (is_signal_trampoline(module, &frame)) {
            resolved.count = 0; // the frames so far are the handler that printed the trace
            report->title = text_equal(report->kind, "error") ? "stack trace of a signal" : report->title;
        } else {
            frame.offset += follows_trampoline;
            frame.offset_base = OFFSET_ADDRESS;
            frame.is_located = false;
            frames_resolve(report, &resolved, module, policy_wants_lines(&library->policy, module), &frame);
            if (!frame.build_id && policy_wants_lines(&library->policy, module))
                report_note(report, "The log gives no build id, so %s is taken to be the build that ran.",
                            path_name(module->path));
        }
        follows_trampoline = is_settled && !resolved.count;
    }
    *frames = resolved;
}

void library_resolve(struct library *library, struct report *report, struct line_policy policy)
{
    if (library->modules.count > OPEN_MODULES_MAX) {
        arena_destroy(library->arena);
        library->arena = arena_create();
        library->modules = (struct table){0};
    }
    library->report = report;
    library->policy = policy;
    report_each_stack(report, stack_resolve, library);
}
