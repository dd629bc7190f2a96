#include "core/dump/areas.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SMAPS_MAX = 256 << 20, BLOCK_PAGES = 512 };
// Bits of an entry of /proc/PID/pagemap.
enum { PAGE_IS_FILES = 61, PAGE_IS_SWAPPED = 62, PAGE_IS_PRESENT = 63 };

bool area_is_of_file(const struct area *area)
{
    return text_starts(area->mapping.path, "/");
}

static bool flags_exclude(const char *flags)
{
    static const char *const excluding[] = {"dd", "io", "pf", "um", "ui"}; // the last two are userfaultfd's
    for (size_t i = 0; i < COUNT_OF(excluding); i++)
        if (text_word(flags, excluding[i]))
            return true;
    return false;
}

static void field_read(struct area *area, const char *line)
{
    static const char *const changed[] = {"Anonymous:", "Swap:", "Private_Hugetlb:", "Shared_Hugetlb:"};
    if (text_starts_any(line, changed, COUNT_OF(changed)))
        area->changed_bytes += strtoull(strchr(line, ':') + 1, NULL, 10) << 10;
    else if (text_starts(line, "VmFlags:"))
        area->is_excluded = flags_exclude(line);
}

// Shared memory and a deleted file leave a debugger nothing to read them from. The header of a module tells its build.
static void area_complete(struct area *area, struct target *target)
{
    const struct mapping *mapping = &area->mapping;
    char magic[SELFMAG];
    area->is_whole =
        mapping->deleted || (mapping->shared && !area_is_of_file(area)) || text_equal(mapping->path, "[vdso]");
    area->has_elf_header = !area->is_excluded && area_is_of_file(area) && mapping->readable && !mapping->shared &&
                           !mapping->offset && target->backend->read(target, mapping->start, magic, sizeof magic) &&
                           memcmp(magic, ELFMAG, SELFMAG) == 0;
    if (area->is_whole)
        area->changed_bytes = mapping->end - mapping->start;
}

struct areas areas_read(struct arena *arena, struct target *target)
{
    struct areas areas = {arena, .maps = buffer_in(arena), .page_map = target->backend->open_proc(target, "pagemap")};
    descriptor_defer_close(arena, areas.page_map);
    SCOPED_ARENA(scratch);
    struct buffer smaps = buffer_in(scratch);
    int descriptor = target->backend->open_proc(target, "smaps");
    descriptor_defer_close(scratch, descriptor);
    if (descriptor < 0 || !descriptor_read(descriptor, SMAPS_MAX, &smaps))
        return areas;
    for (char *rest = smaps.text, *line; (line = strsep(&rest, "\n"));) {
        struct area area = {.is_excluded = true}; // until its flags are known
        if (line[strspn(line, "0123456789abcdef")] == '-') {
            buffer_printf(&areas.maps, "%s\n", line);
            if (mapping_parse(arena, line, &area.mapping))
                VECTOR_PUSH(arena, &areas.list, area);
        } else if (areas.list.count) {
            field_read(&areas.list.items[areas.list.count - 1], line);
        }
    }
    FOR_EACH (area, &areas.list)
        area_complete(area, target);
    return areas;
}

static int area_holds(const void *address, const void *item)
{
    const struct mapping *mapping = &((const struct area *)item)->mapping;
    return *(const uint64_t *)address < mapping->start ? -1 : *(const uint64_t *)address >= mapping->end;
}

const struct area *area_at(const struct areas *areas, uint64_t address)
{
    return bsearch(&address, areas->list.items, areas->list.count, sizeof(struct area), area_holds);
}

// A flag for each of the kernel's pages. What it does not tell counts as changed.
static bool *block_read(struct areas *areas, uint64_t block)
{
    uint64_t entries[BLOCK_PAGES];
    bool *changes = arena_alloc(areas->arena, BLOCK_PAGES);
    ssize_t size = pread(areas->page_map, entries, sizeof entries, (off_t)(block * sizeof entries));
    for (ssize_t i = 0; i < BLOCK_PAGES; i++)
        changes[i] = i >= size / (ssize_t)sizeof *entries || (entries[i] >> PAGE_IS_SWAPPED & 1) ||
                     ((entries[i] >> PAGE_IS_PRESENT & 1) && !(entries[i] >> PAGE_IS_FILES & 1));
    return changes;
}

bool page_has_changed(struct areas *areas, const struct area *area, uint64_t page)
{
    if (area->is_whole || (area->has_elf_header && page == area->mapping.start))
        return true;
    if (!area->changed_bytes)
        return false;
    uint64_t number = page / (uint64_t)getpagesize();
    void **block = table_slot(areas->arena, &areas->page_map_blocks, number / BLOCK_PAGES);
    if (!*block)
        *block = block_read(areas, number / BLOCK_PAGES);
    return ((const bool *)*block)[number % BLOCK_PAGES];
}
