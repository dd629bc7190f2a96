#include "core/debuginfo/shared_places.h"

#include "core/base/text.h"
#include "core/debuginfo/elf_file.h"

#include <gelf.h>
#include <string.h>

enum { SMALL_BYTES_MAX = 32, DECODED_BYTES_MAX = 32 << 10 }; // a mutex is not small

// The others are the compiler's, libc's and the standard library's.
static bool is_programs_own(const struct symbol_table *table, const Elf64_Sym *symbol, int type)
{
    static const char *const starts[] = {"__", "_start", "completed.", "_ZSt", "_ZNSt", "_ZNKSt", "_ZN9__gnu_cxx"};
    const char *name = elf_strptr(table->elf, table->names, symbol->st_name);
    return ELF64_ST_TYPE(symbol->st_info) == type && symbol->st_size && name && !strchr(name, '@') &&
           !text_starts_any(name, starts, COUNT_OF(starts));
}

struct shared_places program_globals(struct arena *arena, const char *path)
{
    struct shared_places places = {0};
    struct symbol_table table = elf_symbol_table(elf_open_path(arena, path), SHT_SYMTAB);
    const Elf64_Ehdr *header = table.count ? elf64_getehdr(table.elf) : NULL;
    const Elf_Scn *data = header ? elf_section_named(table.elf, ".data") : NULL;
    for (size_t i = 0; header && i < table.count; i++) {
        const Elf64_Sym *symbol = &table.symbols[i];
        Elf_Scn *section = is_programs_own(&table, symbol, STT_OBJECT) ? elf_getscn(table.elf, symbol->st_shndx) : NULL;
        const Elf64_Shdr *about = section ? elf64_getshdr(section) : NULL;
        unsigned size = symbol->st_size >= WORD_SIZE && symbol->st_value % WORD_SIZE == 0 ? WORD_SIZE : 1;
        if (about && (section == data || about->sh_type == SHT_NOBITS) && symbol->st_size <= SMALL_BYTES_MAX)
            VECTOR_PUSH(arena, &places, {WATCH_ACCESSES, symbol->st_value - header->e_entry, size});
    }
    return places;
}

static bool may_access_shared_memory(const struct instruction *instruction)
{
    bool is_access = instruction->operation != OPERATION_ADDRESS && instruction->operation != OPERATION_NOTHING;
    for (size_t i = 0; is_access && i < OPERANDS_MAX; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (operand->type == OPERAND_MEMORY && operand->base != REGISTER_SP && operand->base != REGISTER_FP &&
            !operand->is_thread_local)
            return true;
    }
    return false;
}

static struct instructions function_decode(struct arena *arena, Elf *elf, const Elf64_Sym *symbol)
{
    struct instructions code = {0};
    Elf_Scn *section = elf_getscn(elf, symbol->st_shndx);
    const Elf64_Shdr *about = section ? elf64_getshdr(section) : NULL;
    const Elf_Data *bytes = about ? elf_rawdata(section, NULL) : NULL;
    uint64_t offset = about ? symbol->st_value - about->sh_addr : 0;
    if (bytes && bytes->d_buf && offset < bytes->d_size && symbol->st_size <= bytes->d_size - offset)
        instructions_decode(arena, (const uint8_t *)bytes->d_buf + offset, symbol->st_size, symbol->st_value, &code);
    return code;
}

struct shared_places program_accesses(struct arena *arena, const char *path, uint64_t draw)
{
    struct shared_places places = {0};
    struct symbol_table table = elf_symbol_table(elf_open_path(arena, path), SHT_SYMTAB);
    const Elf64_Ehdr *header = table.count ? elf64_getehdr(table.elf) : NULL;
    for (size_t i = 0, decoded = 0; header && i < table.count && decoded < DECODED_BYTES_MAX; i++) {
        const Elf64_Sym *symbol = &table.symbols[(draw % table.count + i) % table.count];
        if (!is_programs_own(&table, symbol, STT_FUNC) || symbol->st_size > DECODED_BYTES_MAX)
            continue;
        struct instructions code = function_decode(arena, table.elf, symbol);
        decoded += symbol->st_size;
        FOR_EACH (instruction, &code)
            if (may_access_shared_memory(instruction) && !instruction->is_exclusive)
                VECTOR_PUSH(arena, &places, {WATCH_EXECUTION, instruction->address - header->e_entry, 0});
    }
    return places;
}
