#include "core/dump/notes.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/target/own_notes.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <sys/procfs.h>

// Past this many threads, a set that is larger than the vector registers is left out: it may take 11 KiB.
enum { WHOLE_THREADS_MAX = 256, AUXILIARY_VECTOR_MAX = 4096, NOTE_ALIGNMENT = 4 };

static void padded_add(struct buffer *notes, const void *bytes, size_t size)
{
    buffer_add_bytes(notes, bytes, size);
    buffer_repeat(notes, 0, -size % NOTE_ALIGNMENT);
}

static void note_add(struct buffer *notes, const char *owner, uint32_t type, const void *bytes, size_t size)
{
    padded_add(notes, &(Elf64_Nhdr){(uint32_t)strlen(owner) + 1, (uint32_t)size, type}, sizeof(Elf64_Nhdr));
    padded_add(notes, owner, strlen(owner) + 1);
    padded_add(notes, bytes, size);
}

static void own_text_add(struct buffer *notes, enum own_note type, const char *text)
{
    if (text)
        note_add(notes, CORE_NOTE_OWNER, type, text, strlen(text) + 1);
}

static void label_add(struct buffer *notes, const struct saved_core *core)
{
    struct buffer note = buffer_in(notes->arena);
    buffer_add_bytes(&note, (const char *)&core->label, sizeof core->label);
    FOR_EACH (path, &core->files)
        buffer_add_bytes(&note, *path, strlen(*path) + 1);
    note_add(notes, CORE_NOTE_OWNER, CORE_NOTE_LABEL, note.text, note.length);
}

// NULL if they cannot be read.
static const struct register_set *register_sets_of(struct arena *arena, struct target *target,
                                                   const struct target_thread *thread)
{
    struct signal_context context = {.thread_pointer = thread->thread_pointer};
    if (!thread->context)
        return thread->register_sets && thread->register_sets->size == sizeof(elf_gregset_t) ? thread->register_sets
                                                                                             : NULL;
    if (!target_read(target, thread->context, context.words, sizeof context.words))
        return NULL;
    uint8_t state[REGISTER_SET_BYTES_MAX];
    uint64_t address = target_word(target, thread->context + SIGNAL_FRAME_FLOAT_STATE - SIGNAL_FRAME_REGISTERS);
    enum { STEP = 64 }; // the state's alignment
    context.float_state = state;
    while (SIGNAL_FRAME_POINTS_AT_FLOAT_STATE && context.float_state_size < sizeof state &&
           target_read(target, address + context.float_state_size, state + context.float_state_size, STEP))
        context.float_state_size += STEP;
    struct register_set *sets = arena_alloc(arena, REGISTER_SETS_MAX * sizeof *sets);
    architecture.context_register_sets(arena, &context, sets);
    return sets;
}

static void files_add(struct buffer *notes, const struct areas *areas)
{
    struct buffer entries = buffer_in(notes->arena), paths = buffer_in(notes->arena);
    uint64_t head[] = {0, PAGE_BYTES};
    buffer_add_bytes(&entries, (const char *)head, sizeof head);
    FOR_EACH (area, &areas->list) {
        const struct mapping *mapping = &area->mapping;
        uint64_t entry[] = {mapping->start, mapping->end, mapping->offset / PAGE_BYTES};
        if (!area_is_of_file(area))
            continue;
        buffer_add_bytes(&entries, (const char *)entry, sizeof entry);
        buffer_printf(&paths, "%s%s", mapping->path, mapping->deleted ? " (deleted)" : "");
        buffer_repeat(&paths, 0, 1);
        head[0]++;
    }
    memcpy(entries.text, head, sizeof head);
    buffer_add_bytes(&entries, paths.text, paths.length);
    note_add(notes, "CORE", NT_FILE, entries.text, entries.length);
}

static void process_add(struct buffer *notes, struct target *target, const struct areas *areas, const siginfo_t *signal)
{
    struct elf_prpsinfo process = {.pr_sname = 'R', .pr_pid = target->pid};
    snprintf(process.pr_fname, sizeof process.pr_fname, "%s", path_name(target->executable));
    snprintf(process.pr_psargs, sizeof process.pr_psargs, "%s", strings_join(notes->arena, &target->argv, " "));
    note_add(notes, "CORE", NT_PRPSINFO, &process, sizeof process);
    note_add(notes, "CORE", NT_SIGINFO, signal, sizeof *signal);
    struct buffer auxiliary = buffer_in(notes->arena);
    int descriptor = target->backend->open_proc(target, "auxv");
    descriptor_defer_close(notes->arena, descriptor);
    if (descriptor >= 0 && descriptor_read(descriptor, AUXILIARY_VECTOR_MAX, &auxiliary))
        note_add(notes, "CORE", NT_AUXV, auxiliary.text, auxiliary.length);
    files_add(notes, areas);
}

struct buffer core_notes_make(struct target *target, const struct areas *areas, const struct saved_core *core,
                              const siginfo_t *signal)
{
    struct buffer notes = buffer_in(areas->arena);
    label_add(&notes, core);
    for (size_t i = 0; i < target->threads.count; i++) {
        SCOPED_ARENA(scratch);
        const struct target_thread *thread = &target->threads.items[i];
        const struct register_set *sets = register_sets_of(scratch, target, thread);
        if (!sets && i == 0)
            return buffer_in(areas->arena);
        if (!sets)
            continue;
        struct elf_prstatus status = {.pr_info.si_signo = signal->si_signo,
                                      .pr_cursig = (short)signal->si_signo,
                                      .pr_pid = thread->tid,
                                      .pr_fpvalid = sets[1].type != 0};
        memcpy(status.pr_reg, sets[0].bytes, sizeof status.pr_reg);
        note_add(&notes, "CORE", NT_PRSTATUS, &status, sizeof status);
        if (i == 0)
            process_add(&notes, target, areas, signal);
        for (const struct register_set *set = sets + 1; set < sets + REGISTER_SETS_MAX && set->type; set++)
            if (i < WHOLE_THREADS_MAX || set->size <= FLOAT_STATE_SIZE)
                note_add(&notes, set->type == NT_FPREGSET ? "CORE" : "LINUX", set->type, set->bytes, set->size);
        own_text_add(&notes, OWN_NOTE_THREAD_NAME, thread->name);
    }
    own_text_add(&notes, OWN_NOTE_MAPS, areas->maps.text);
    own_text_add(&notes, OWN_NOTE_DIRECTORY, target->cwd);
    own_text_add(&notes, OWN_NOTE_PAGE_FAULT, (char[]){PAGE_FAULT_LETTERS[target->page_fault], 0});
    return notes;
}
