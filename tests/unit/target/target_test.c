#include "core/base/build_id.h"
#include "core/target/build_match.h"
#include "core/target/target.h"
#include "tests/support/harness.h"

#include <elf.h>
#include <string.h>

SUITE(target);

// Every seventh page is missing, and every other byte is a function of its address and the generation.
enum { HOLE_EVERY = 7, PAGES = 3000 };

static int generation;

static bool is_mapped(uint64_t address)
{
    return address / PAGE_BYTES % HOLE_EVERY != 0;
}

static uint8_t byte_at(uint64_t address)
{
    return (uint8_t)(1 + (address * 31 + address / PAGE_BYTES + (uint64_t)generation) % 255);
}

static bool pattern_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    (void)target;
    for (size_t i = 0; i < size; i++) {
        if (!is_mapped(address + i))
            return false;
        ((uint8_t *)buffer)[i] = byte_at(address + i);
    }
    return true;
}

static struct target *pattern_target(void)
{
    static const struct target_backend backend = {.read = pattern_read};
    return target_create(test_arena(), &backend, NULL);
}

Test(target, the_cache_gives_what_the_back_end_would)
{
    struct target *target = pattern_target();
    uint64_t seed = 1, address = 0;
    for (int round = 0; round < 3000; round++) {
        uint8_t bytes[2 * PAGE_BYTES], wanted[sizeof bytes];
        size_t size = 1 + random_below(&seed, sizeof bytes);
        // Runs in order, which are read ahead, and jumps, which collide in the cache.
        address = random_below(&seed, 4) ? address + size : random_below(&seed, PAGES * PAGE_BYTES);
        bool can_read = pattern_read(NULL, address, wanted, size);
        if (target_read(target, address, bytes, size) != can_read || (can_read && memcmp(bytes, wanted, size) != 0))
            cr_assert_fail("%zu bytes at %#lx", size, address);
    }
    cr_assert_not(target_read(target, UINT64_MAX - 3, &address, sizeof address));
}

Test(target, memory_is_kept_until_it_is_forgotten)
{
    struct target *target = pattern_target();
    uint64_t before = target_word(target, PAGE_BYTES);
    generation++;
    cr_assert_eq(target_word(target, PAGE_BYTES), before);
    target_forget_memory(target);
    cr_assert_neq(target_word(target, PAGE_BYTES), before);
}

Test(target, a_string_ends_at_its_limit_or_at_a_hole)
{
    struct target *target = pattern_target();
    cr_assert_eq(strlen(target_string(target, test_arena(), 2 * PAGE_BYTES - 3, 10)), 10);
    cr_assert_eq(strlen(target_string(target, test_arena(), HOLE_EVERY * PAGE_BYTES - 3, 10)), 3);
    cr_assert_null(target_string(target, test_arena(), HOLE_EVERY * PAGE_BYTES, 10));
}

Test(target, mappings_are_read_from_the_kernels_text)
{
    struct target *target = pattern_target();
    target_set_mappings(
        target,
        format("1000-3000 r-xp 00002000 08:01 77   /my dir/a\\012b (deleted)\nnoise\n5000-6000 rw-p 0 00:00 0 \n"));
    const struct mapping *code = target_mapping(target, 0x2fff), *data = target_mapping(target, 0x5000);
    cr_assert(code->executable && !code->writable && code->deleted && code->offset == 0x2000 && code->inode == 77);
    cr_assert_str_eq(code->path, "/my dir/a\nb");
    cr_assert(data->writable && !data->path && !target_mapping(target, 0x3000));
}

// An ID of 0 leaves the note out.
static uint8_t *first_page(uint32_t id, uint64_t code_size)
{
    struct {
        Elf64_Ehdr file;
        Elf64_Phdr segments[2];
        Elf64_Nhdr note;
        char name[4];
        uint32_t id;
    } head = {.note = {4, 4, id ? NT_GNU_BUILD_ID : NT_GNU_ABI_TAG}, .name = "GNU", .id = id};
    head.file = (Elf64_Ehdr){.e_ident = ELFMAG, .e_phoff = sizeof head.file, .e_phnum = 2};
    head.segments[0] = (Elf64_Phdr){.p_type = PT_LOAD, .p_flags = PF_X, .p_memsz = code_size};
    head.segments[1] =
        (Elf64_Phdr){.p_type = PT_NOTE, .p_offset = offsetof(typeof(head), note), .p_filesz = sizeof head.note + 8};
    return memcpy(arena_alloc(test_arena(), PAGE_BYTES), &head, sizeof head);
}

Test(target, only_a_build_id_shows_that_two_files_are_the_same)
{
    cr_assert_eq(first_pages_match(first_page(7, 100), first_page(7, 100)), BUILD_SAME);
    cr_assert_eq(first_pages_match(first_page(7, 100), first_page(8, 100)), BUILD_OTHER);
    cr_assert_eq(first_pages_match(first_page(0, 100), first_page(7, 100)), BUILD_UNKNOWN);
    cr_assert_eq(first_pages_match(first_page(0, 100), first_page(0, 101)), BUILD_OTHER);
    const uint8_t notes[] = "\4\0\0\0\2\0\0\0\3\0\0\0GNU\0\xab\x01";
    cr_assert_str_eq(build_id_in_notes(test_arena(), notes, sizeof notes - 1, 4), "ab01");
    cr_assert_null(build_id_in_notes(test_arena(), notes, sizeof notes - 2, 4));
}

// A damaged core has such mappings, and a search by address may then find none.
Test(target, a_mapping_can_be_split_where_others_overlap_it)
{
    struct target *target = target_create(test_arena(), NULL, NULL);
    VECTOR_PUSH(test_arena(), &target->mappings, {0x1000, 0x9000, .offset = 0x100});
    VECTOR_PUSH(test_arena(), &target->mappings, {.start = 0x2000, .end = 0x3000});
    const struct mapping *tail = target_split_mapping(target, target->mappings.items, 0x5000);
    cr_assert(tail->start == 0x5000 && tail->end == 0x9000 && tail->offset == 0x4100);
    cr_assert(target->mappings.count == 3 && tail[-1].end == 0x5000 && tail[1].start == 0x2000);
}
