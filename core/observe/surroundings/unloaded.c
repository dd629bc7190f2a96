#include "core/base/build_id.h"
#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/observe/surroundings/surroundings.h"
#include "core/report/allocator.h"
#include "core/runtime/shim/records.h"

enum { THREAD_KEYS = 1024 };

// Returns the address of its record, or 0.
static uint64_t latest_closing_at(struct target *target, uint64_t address, struct wire_closing *latest)
{
    uint64_t ring = records_process(target).closings, found = 0;
    struct wire_closing closing;
    for (uint64_t i = 0; ring && i < WIRE_CLOSING_SLOTS; i++) {
        if (target_read(target, ring + i * sizeof closing, &closing, sizeof closing) &&
            closing.serial > latest->serial && closing.serial % WIRE_CLOSING_SLOTS == i && address >= closing.start &&
            address < closing.end) {
            *latest = closing;
            found = ring + i * sizeof closing;
        }
    }
    return found;
}

// Its addresses may have been mapped, and unmapped again, since.
static bool is_from_other_mapping(const struct report *report)
{
    const char *producer = report->seen.value.producer;
    return report->seen.block.where || allocator_role(producer) || text_starts(producer, "operator new") ||
           text_among(producer, "mmap mmap64 mremap shmat");
}

// NULL unless the file is still the same build: a plugin is often unloaded because it has been built again.
static struct module *same_build_open(struct examination *examination, const struct wire_closing *closing,
                                      const char *path)
{
    struct arena *arena = examination->arena;
    if (!closing->build_id_size || closing->build_id_size > sizeof closing->build_id)
        return NULL;
    struct module *module =
        module_open(arena, path, file_open(path, &(struct error){0}),
                    build_id_text(arena, closing->build_id, closing->build_id_size), examination->space->search);
    return module->elf ? module : NULL;
}

// Literals, tables and vtables are what a program keeps pointers to.
static bool holds_constant(const struct module *module, uint64_t address)
{
    static const char *const sections[] = {".rodata", ".data.rel.ro"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        uint64_t start;
        size_t size;
        if (module_section(module, sections[i], &start, &size) && address - start < size)
            return true;
    }
    return false;
}

// glibc's table has a serial number, which is odd while the key is in use, and the destructor.
static bool is_key_destructor(struct examination *examination, uint64_t address)
{
    struct {
        uint64_t serial, destructor;
    } keys[THREAD_KEYS];
    uint64_t table = image_export(space_libc(examination->space), "__pthread_keys");
    const struct image *older = table ? NULL : space_image_named(examination->space, "libpthread");
    uint64_t offset = older ? module_symbol_address(older->module, "__pthread_keys", false) : 0;
    if (!target_read(examination->target, offset ? older->bias + offset : table, keys, sizeof keys))
        return false;
    for (size_t i = 0; i < THREAD_KEYS; i++)
        if (keys[i].serial % 2 && keys[i].destructor == address)
            return true;
    return false;
}

void examine_unloaded_library(struct examination *examination)
{
    struct report *report = examination->report;
    struct target *target = examination->target;
    const struct seen_fault *fault = &report->seen.fault;
    struct wire_closing closing = {0};
    uint64_t record = fault->has_address && fault->region == REGION_UNMAPPED
                          ? latest_closing_at(target, fault->address, &closing)
                          : 0;
    if (!record || is_from_other_mapping(report))
        return;
    const char *given = arena_strndup(examination->arena, closing.path, sizeof closing.path);
    const char *path = path_join(examination->arena, target->cwd, given);
    bool is_call = fault->access == ACCESS_JUMP;
    struct module *module = same_build_open(examination, &closing, path);
    if (!is_call && !(module && holds_constant(module, fault->address - closing.start)))
        return;
    const struct symbol *function =
        is_call && module ? module_function_at(module, fault->address - closing.start) : NULL;
    report->seen.unloaded = (struct seen_unloaded){
        report->witness, path_name(given), function ? name_from_symbol(examination->arena, function->name) : NULL,
        is_call && is_key_destructor(examination, fault->address)};
    records_add_origin(examination, ROLE_UNLOADED, record + offsetof(struct wire_closing, stack));
}
