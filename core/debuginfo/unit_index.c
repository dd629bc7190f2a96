// A large C++ program has a range for each of a million functions, and libdw would sort them all for one lookup. So
// each unit gets only a sketch of where its code lies, and units are listed only as far as a search has had to go.
#include "core/debuginfo/unit_index.h"

#include "core/arch/registers.h"

#include <string.h>

enum { SKETCH_BITS = 2048, GRANULE_SHIFT = 15 };

struct address_pair {
    uint64_t start, size;
} __attribute__((packed));

// The head of a unit's part of .debug_aranges, in 32-bit DWARF. Its pairs follow.
struct table_head {
    uint32_t length;
    uint16_t version;
    uint32_t unit_offset;
    uint8_t address_size, segment_size, padding[4];
} __attribute__((packed));

struct listed_unit {
    uint64_t offset;                  // of its header
    const struct address_pair *pairs; // NULL if the address table leaves it out, as clang's does
    size_t pair_count;
    uint64_t sketch[SKETCH_BITS / 64]; // a bit for each granule of addresses that it touches, wrapping around
};

struct unit_index {
    struct VECTOR_OF(struct listed_unit *) units;
    struct table tabled_offsets;
    const uint8_t *table_rest;
    size_t table_left;
    Dwarf_Off next_offset;
    bool is_table_whole;
};

bool range_is_live(uint64_t start, uint64_t end)
{
    return start > 1 && start < end;
}

static void sketch_add(struct listed_unit *unit, uint64_t start, uint64_t end)
{
    if (!range_is_live(start, end))
        return;
    uint64_t first = start >> GRANULE_SHIFT, last = (end - 1) >> GRANULE_SHIFT;
    for (uint64_t granule = first; granule <= last && granule - first < SKETCH_BITS; granule++)
        unit->sketch[granule % SKETCH_BITS / 64] |= 1ULL << granule % 64;
}

static struct listed_unit *unit_add(struct module *module, uint64_t offset)
{
    struct listed_unit *unit = ARENA_NEW(module->arena, struct listed_unit);
    unit->offset = offset;
    VECTOR_PUSH(module->arena, &module->unit_index->units, unit);
    return unit;
}

static bool unit_die_read(Dwarf *dwarf, uint64_t offset, Dwarf_Die *die)
{
    Dwarf_Off next;
    size_t header_size;
    return dwarf_nextcu(dwarf, offset, &next, &header_size, NULL, NULL, NULL) == 0 &&
           dwarf_offdie(dwarf, offset + header_size, die);
}

static bool next_tabled_unit_list(struct module *module)
{
    struct unit_index *index = module->unit_index;
    const struct table_head *head = (const void *)index->table_rest;
    size_t size = index->table_left < sizeof *head ? 0 : sizeof head->length + head->length;
    if (size < sizeof *head || size > index->table_left || head->version != 2 || head->address_size != WORD_SIZE ||
        head->segment_size)
        return false;
    struct listed_unit *unit = unit_add(module, head->unit_offset);
    unit->pairs = (const void *)(head + 1);
    unit->pair_count = (size - sizeof *head) / sizeof *unit->pairs;
    for (size_t i = 0; i < unit->pair_count; i++)
        sketch_add(unit, unit->pairs[i].start, unit->pairs[i].start + unit->pairs[i].size);
    *table_slot(module->arena, &index->tabled_offsets, unit->offset) = unit;
    index->table_rest += size;
    index->table_left -= size;
    return true;
}

static bool next_other_unit_list(struct module *module)
{
    struct unit_index *index = module->unit_index;
    Dwarf_Off offset = index->next_offset, next;
    if (dwarf_nextcu(module->dwarf, offset, &next, NULL, NULL, NULL, NULL) != 0 || next <= offset)
        return false;
    index->next_offset = next;
    Dwarf_Die die;
    if (*table_slot(module->arena, &index->tabled_offsets, offset) || !unit_die_read(module->dwarf, offset, &die))
        return true;
    struct listed_unit *unit = NULL;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;) {
        unit = unit ? unit : unit_add(module, offset);
        sketch_add(unit, start, end);
    }
    return true;
}

// Units that the table leaves out take their turn among the others, for the first to claim an address has its code.
static bool next_unit_list(struct module *module)
{
    const struct unit_index *index = module->unit_index;
    const struct table_head *head = (const void *)index->table_rest;
    bool is_others_turn =
        !index->is_table_whole && index->table_left >= sizeof *head && index->next_offset < head->unit_offset;
    return (is_others_turn && next_other_unit_list(module)) || next_tabled_unit_list(module) ||
           next_other_unit_list(module);
}

static bool unit_may_hold(const struct listed_unit *unit, uint64_t address)
{
    uint64_t granule = address >> GRANULE_SHIFT;
    if (!(unit->sketch[granule % SKETCH_BITS / 64] >> granule % 64 & 1))
        return false;
    for (size_t i = 0; i < unit->pair_count; i++)
        if (unit->pairs[i].start > 1 && address - unit->pairs[i].start < unit->pairs[i].size)
            return true;
    return !unit->pairs;
}

static bool die_holds(Dwarf_Die *die, uint64_t address)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (range_is_live(start, end) && address >= start && address < end)
            return true;
    return false;
}

// gcc lists every unit, which saves a look at each one's header. Each compiler leaves its name in this section.
static bool is_by_gcc_alone(const struct module *module)
{
    Elf_Scn *section = elf_section_named(dwarf_getelf(module->dwarf), ".comment");
    const Elf_Data *names = section ? elf_getdata(section, NULL) : NULL;
    const char *text = names ? names->d_buf : NULL;
    for (size_t at = 0, length; text && at < names->d_size; at += length + 1)
        if ((length = strnlen(text + at, names->d_size - at)) && !memmem(text + at, length, "GCC", strlen("GCC")))
            return false;
    return text;
}

static void index_start(struct module *module)
{
    module->unit_index = ARENA_NEW(module->arena, struct unit_index);
    module->unit_index->is_table_whole = is_by_gcc_alone(module);
    // libdw has unpacked the section, if it was compressed.
    Elf_Scn *section = elf_section_named(dwarf_getelf(module->dwarf), ".debug_aranges");
    const Elf_Data *table =
        section && !(elf64_getshdr(section)->sh_flags & SHF_COMPRESSED) ? elf_getdata(section, NULL) : NULL;
    if (table && table->d_buf) {
        module->unit_index->table_rest = table->d_buf;
        module->unit_index->table_left = table->d_size;
    }
}

bool unit_index_find(struct module *module, uint64_t address, Dwarf_Die *unit)
{
    if (!module->unit_index)
        index_start(module);
    size_t next = 0;
    do {
        for (; next < module->unit_index->units.count; next++) {
            const struct listed_unit *listed = module->unit_index->units.items[next];
            if (unit_may_hold(listed, address) && unit_die_read(module->dwarf, listed->offset, unit) &&
                die_holds(unit, address))
                return true;
        }
    } while (next_unit_list(module));
    return false;
}
