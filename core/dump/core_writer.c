#include "core/dump/core_writer.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/report/cores.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// Each saved page may come to be a segment. Those without bytes are limited too, so that ELF's 16 bits count them all.
enum { PAGES_MAX = CORE_BYTES_MAX / PAGE_BYTES, EMPTY_SEGMENTS_MIN = 4096, EMPTY_SEGMENTS_MAX = 32768 };
enum { TRANSFER_PAGES = 16 };

struct segments VECTOR_OF(Elf64_Phdr);

struct output {
    int descriptor;
    struct selection *selection;
    struct segments segments;
    uint64_t offset;
};

static uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t empty_segments_limit(const struct areas *areas)
{
    size_t wanted = EMPTY_SEGMENTS_MIN + 2 * areas->list.count;
    return wanted < EMPTY_SEGMENTS_MAX ? wanted : EMPTY_SEGMENTS_MAX;
}

static uint64_t table_offset(const struct buffer *notes)
{
    return round_up(sizeof(Elf64_Ehdr) + notes->length, WORD_SIZE);
}

static uint64_t memory_offset(const struct buffer *notes, size_t segment_count)
{
    return round_up(table_offset(notes) + (1 + segment_count) * sizeof(Elf64_Phdr), PAGE_BYTES);
}

size_t core_page_capacity(const struct buffer *notes, const struct areas *areas)
{
    uint64_t used = memory_offset(notes, PAGES_MAX + empty_segments_limit(areas));
    return used < CORE_BYTES_MAX ? (CORE_BYTES_MAX - used) / PAGE_BYTES - 1 : 0;
}

static Elf64_Phdr segment_of(const struct area *area, struct range range)
{
    const struct mapping *mapping = &area->mapping;
    return (Elf64_Phdr){.p_type = PT_LOAD,
                        .p_flags = (mapping->readable ? PF_R : 0U) | (mapping->writable ? PF_W : 0U) |
                                   (mapping->executable ? PF_X : 0U),
                        .p_vaddr = range.start,
                        .p_memsz = range.end - range.start,
                        .p_align = PAGE_BYTES};
}

static int range_compare(const void *left, const void *right)
{
    return COMPARE(((const struct range *)left)->start, ((const struct range *)right)->start);
}

// They are merged, and cut where a mapping ends.
static void empty_segments_add(struct output *output)
{
    struct selection *selection = output->selection;
    struct segments *segments = &output->segments;
    VECTOR_SORT(&selection->unchanged, range_compare);
    uint64_t done = 0;
    FOR_EACH (range, &selection->unchanged) {
        for (uint64_t start = range->start > done ? range->start : done; start < range->end; start = done) {
            const struct area *area = area_at(selection->areas, start);
            bool goes_on = start == done && start > area->mapping.start;
            done = range->end < area->mapping.end ? range->end : area->mapping.end;
            if (goes_on)
                segments->items[segments->count - 1].p_memsz += done - start;
            else if (segments->count < empty_segments_limit(selection->areas))
                VECTOR_PUSH(selection->arena, segments, segment_of(area, (struct range){start, done}));
            else
                return;
        }
    }
}

static bool bytes_add(struct output *output, const struct area *area, struct range range, const char *bytes)
{
    uint64_t size = range.end - range.start;
    struct segments *segments = &output->segments;
    Elf64_Phdr *last = segments->count ? &segments->items[segments->count - 1] : NULL;
    if (last && last->p_filesz && last->p_vaddr + last->p_memsz == range.start && range.start > area->mapping.start) {
        last->p_memsz += size;
    } else {
        last = VECTOR_PUSH(output->selection->arena, segments, segment_of(area, range));
        last->p_offset = output->offset;
    }
    last->p_filesz = last->p_memsz;
    output->offset += size;
    return descriptor_write(output->descriptor, bytes, size);
}

// A page that cannot be read, such as a guard or one past its file's end, is left out.
static bool pages_copy(struct output *output, const struct area *area, struct range range)
{
    char bytes[TRANSFER_PAGES * PAGE_BYTES];
    struct target *target = output->selection->target;
    if (target->backend->read(target, range.start, bytes, range.end - range.start))
        return bytes_add(output, area, range, bytes);
    for (uint64_t page = range.start; page < range.end; page += PAGE_BYTES)
        if (target->backend->read(target, page, bytes, PAGE_BYTES) &&
            !bytes_add(output, area, (struct range){page, page + PAGE_BYTES}, bytes))
            return false;
    return true;
}

static int address_compare(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool memory_copy(struct output *output)
{
    struct addresses *pages = &output->selection->pages;
    VECTOR_SORT(pages, address_compare);
    for (size_t next = 0; next < pages->count;) {
        struct range range = {pages->items[next], pages->items[next]};
        const struct area *area = area_at(output->selection->areas, range.start);
        for (size_t end = next + TRANSFER_PAGES;
             next < end && next < pages->count && pages->items[next] == range.end && range.end < area->mapping.end;
             next++)
            range.end += PAGE_BYTES;
        if (clock_now_ns() > output->selection->deadline_ns) {
            errno = ETIMEDOUT;
            return false;
        }
        if (!pages_copy(output, area, range))
            return false;
    }
    return true;
}

static int segment_compare(const void *left, const void *right)
{
    return COMPARE(((const Elf64_Phdr *)left)->p_vaddr, ((const Elf64_Phdr *)right)->p_vaddr);
}

static struct buffer head_make(struct output *output, const struct buffer *notes)
{
    struct buffer head = buffer_in(output->selection->arena);
    Elf64_Ehdr file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                       .e_type = ET_CORE,
                       .e_machine = (uint16_t)architecture.elf_machine,
                       .e_version = EV_CURRENT,
                       .e_phoff = table_offset(notes),
                       .e_ehsize = sizeof file,
                       .e_phentsize = sizeof(Elf64_Phdr),
                       .e_phnum = (uint16_t)(1 + output->segments.count)};
    Elf64_Phdr note_segment = {.p_type = PT_NOTE, .p_offset = sizeof file, .p_filesz = notes->length, .p_align = 4};
    buffer_add_bytes(&head, (const char *)&file, sizeof file);
    buffer_add_bytes(&head, notes->text, notes->length);
    buffer_repeat(&head, 0, file.e_phoff - head.length);
    buffer_add_bytes(&head, (const char *)&note_segment, sizeof note_segment);
    VECTOR_SORT(&output->segments, segment_compare);
    FOR_EACH (segment, &output->segments)
        buffer_add_bytes(&head, (const char *)segment, sizeof *segment);
    return head;
}

bool core_write(int descriptor, const struct buffer *notes, struct selection *selection)
{
    struct output output = {.descriptor = descriptor, .selection = selection};
    empty_segments_add(&output);
    output.offset = memory_offset(notes, output.segments.count + selection->pages.count);
    errno = ETIMEDOUT;
    if (clock_now_ns() > selection->deadline_ns ||
        !cores_have_room(descriptor, output.offset + selection->pages.count * PAGE_BYTES))
        return false;
    if (lseek(descriptor, (off_t)output.offset, SEEK_SET) < 0 || !memory_copy(&output))
        return false;
    struct buffer head = head_make(&output, notes);
    return lseek(descriptor, 0, SEEK_SET) == 0 && descriptor_write(descriptor, head.text, head.length);
}
