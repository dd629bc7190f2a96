#include "core/observe/fault/fault.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/stack/code.h"
#include "core/value/scalars.h"

#include <limits.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>

enum { STACK_PROBE_REACH = 2 * PAGE_BYTES, VECTOR_ALIGNMENT = 16, LITERAL_MAX = 40, RECORD_DEPTH_MAX = 4096 };

static enum region region_at(const struct target *target, uint64_t address)
{
    const struct mapping *mapping = target_mapping(target, address);
    if (!mapping)
        return target->mappings.count ? REGION_UNMAPPED : REGION_UNKNOWN;
    if (mapping->writable)
        return REGION_WRITABLE;
    if (mapping->executable)
        return REGION_CODE;
    return mapping->readable ? REGION_READ_ONLY : REGION_NO_ACCESS;
}

static void access_record(struct seen_fault *fault, const struct operand *operand, const struct registers *registers)
{
    if (fault->access == ACCESS_UNKNOWN)
        fault->access = operand->is_written ? ACCESS_WRITE : ACCESS_READ;
    // With an unscaled index, either register may be the pointer.
    fault->has_pointer = operand->index == REGISTER_NONE ||
                         ((operand->scale > 1 || operand->narrow_size) && operand->base != REGISTER_NONE);
    fault->pointer = operand->base == REGISTER_NONE ? operand->number : registers->values[operand->base];
}

static void page_fault_examine(struct seen_fault *fault, const struct instruction *instruction,
                               const struct registers *registers)
{
    for (const struct operand *operand = instruction->operands; operand < instruction->operands + OPERANDS_MAX;
         operand++) {
        uint64_t address;
        if (operand_address(operand, registers, &address) && operand_holds(operand, address, fault->address)) {
            // The kernel has taken the tag off, and the program's pointer has it.
            fault->address = address + (address_untagged(fault->address) - address_untagged(address));
            access_record(fault, operand, registers);
            return;
        }
    }
}

// For these the kernel reports address 0, which has nothing to do with NULL.
static void protection_fault_examine(struct examination *examination, struct seen_fault *fault,
                                     const struct instruction *instruction, const struct registers *registers)
{
    uint64_t address;
    for (const struct operand *operand = instruction->operands; operand < instruction->operands + OPERANDS_MAX;
         operand++) {
        if (!operand_address(operand, registers, &address))
            continue;
        fault->is_misaligned = instruction->needs_alignment && operand->size >= VECTOR_ALIGNMENT &&
                               address % operand->size && architecture.address_is_valid(address);
        if (fault->is_misaligned || !architecture.address_is_valid(address)) {
            fault->has_address = true;
            fault->address = address;
            access_record(fault, operand, registers);
            return;
        }
    }
    const struct operand *operand = &instruction->operands[0];
    fault->is_return = instruction->operation == OPERATION_RETURN;
    if (fault->is_return)
        address = target_word(examination->target, registers->values[REGISTER_SP]);
    else if (instruction->operation != OPERATION_CALL && instruction->operation != OPERATION_JUMP)
        return;
    else if (operand->type == OPERAND_REGISTER)
        address = registers->values[operand->base];
    else
        address = operand_address(operand, registers, &address) ? target_word(examination->target, address) : 0;
    fault->access = ACCESS_JUMP;
    fault->has_address = !architecture.address_is_valid(address);
    fault->address = address;
}

static enum division division_examine(struct examination *examination, const struct instruction *instruction,
                                      const struct registers *registers)
{
    const struct operand *operand = &instruction->operands[0];
    uint64_t divisor = 0, address;
    if (instruction->operation != OPERATION_DIVIDE && instruction->operation != OPERATION_DIVIDE_SIGNED)
        return DIVISION_UNKNOWN;
    if (operand->type == OPERAND_REGISTER)
        divisor = registers->values[operand->base];
    else if (!operand_address(operand, registers, &address) ||
             !target_read(examination->target, address, &divisor, operand->size))
        return DIVISION_UNKNOWN;
    if (number_truncate(divisor, operand->size) == 0)
        return DIVISION_BY_ZERO;
    bool is_minus_one = number_sign_extend(divisor, operand->size) == -1;
    return instruction->operation == OPERATION_DIVIDE_SIGNED && is_minus_one ? DIVISION_OVERFLOW : DIVISION_UNKNOWN;
}

static bool is_module_file(const struct target *target, const char *path)
{
    FOR_EACH (mapping, &target->mappings)
        if (mapping->executable && text_equal(mapping->path, path))
            return true;
    return false;
}

static void literal_read(struct examination *examination)
{
    if (examination->report->hides_values)
        return;
    const char *text =
        target_string(examination->target, examination->arena, examination->report->seen.fault.address, LITERAL_MAX);
    size_t length = text ? strlen(text) : 0;
    // A single character is as likely to be the low byte of a constant.
    if (length >= 2 && !text_contains(text_printable(examination->arena, text), "\\x"))
        examination->report->seen.fault.literal = text_quoted(examination->arena, text, length == LITERAL_MAX);
}

// By its folder, since shared memory is mostly unlinked at once. Only a store needs room, except in memory.
static void room_examine(struct examination *examination, const struct mapping *mapping)
{
    struct seen_fault *fault = &examination->report->seen.fault;
    struct statfs system;
    if (text_starts(mapping->path, "/memfd:") || statfs(path_folder(examination->arena, mapping->path), &system) != 0 ||
        !system.f_blocks)
        return;
    bool needs_room = system.f_type == TMPFS_MAGIC || (mapping->shared && fault->access == ACCESS_WRITE);
    if (system.f_bavail || needs_room)
        fault->room = system.f_bavail ? ROOM_IS_LEFT : ROOM_IS_GONE;
    fault->file_system_size = system.f_blocks * (uint64_t)system.f_bsize;
}

static void region_examine(struct examination *examination)
{
    struct seen_fault *fault = &examination->report->seen.fault;
    const struct mapping *mapping = target_mapping(examination->target, fault->address);
    fault->region = region_at(examination->target, fault->address);
    // From glibc 2.42, a thread's guard page is marked inside its stack's mapping.
    const siginfo_t *info = &examination->target->signal;
    if (fault->region == REGION_WRITABLE && info->si_signo == SIGSEGV && info->si_code == SEGV_MAPERR)
        fault->region = REGION_NO_ACCESS;
    if (!mapping || !text_starts(mapping->path, "/"))
        return;
    struct stat file;
    fault->file = path_relative(examination->target->start_directory, mapping->path);
    fault->offset_in_file = (int64_t)(mapping->offset + address_untagged(fault->address) - mapping->start);
    if (examination->target->is_live && !mapping->deleted && stat(mapping->path, &file) == 0 && S_ISREG(file.st_mode))
        fault->file_size = KNOWN(file.st_size);
    if (examination->target->is_live && examination->target->signal.si_signo == SIGBUS)
        room_examine(examination, mapping);
    if (!mapping->writable && fault->access == ACCESS_WRITE && is_module_file(examination->target, mapping->path))
        literal_read(examination);
}

static void stack_examine(struct examination *examination, uint64_t stack_pointer)
{
    struct seen_fault *fault = &examination->report->seen.fault;
    const struct stack *stack = &examination->stack;
    const struct stack_frame *innermost = stack->frames.items;
    uint64_t top = innermost->frame_address > stack_pointer ? innermost->frame_address : stack_pointer + PAGE_BYTES;
    bool is_in_frame = fault->address + STACK_PROBE_REACH >= stack_pointer && fault->address < top;
    // A stack pointer that is merely garbage leads nowhere when unwound.
    if (is_in_frame && fault->access != ACCESS_JUMP && fault->region != REGION_WRITABLE && stack->frames.count > 1)
        examination->report->seen.stack_end =
            (struct seen_stack_end){fault->where, stack->largest_frame, stack->bytes_used};
}

bool fault_fits_instruction(struct examination *examination, const siginfo_t *fault, const struct registers *registers)
{
    uint64_t counter = registers->values[REGISTER_PC];
    bool is_breakpoint = fault->si_signo == SIGTRAP && fault->si_code == SI_KERNEL;
    struct instruction instruction = {0};
    bool is_decoded = code_instruction_at(examination->space, counter - is_breakpoint, &instruction);
    struct seen_fault found = {.address = (uint64_t)fault->si_addr};
    if (is_breakpoint)
        return instruction.operation == OPERATION_BREAKPOINT;
    if (fault->si_signo == SIGTRAP && fault->si_code == TRAP_BRKPT)
        return instruction.operation == OPERATION_BREAKPOINT || instruction.operation == OPERATION_TRAP;
    if (fault->si_signo == SIGILL) // an instruction that only this processor lacks shows in how the process ends
        return !is_decoded || instruction.operation == OPERATION_TRAP || examination->target->signal.si_signo == SIGILL;
    if (fault->si_signo == SIGFPE && fault->si_code == FPE_INTDIV)
        return division_examine(examination, &instruction, registers) != DIVISION_UNKNOWN;
    if (fault->si_signo != SIGSEGV && fault->si_signo != SIGBUS)
        return true;
    const struct mapping *code = target_mapping(examination->target, counter);
    if (!is_decoded && code && code->executable) // the decoder lacks the newest vector instructions
        return true;
    if (fault->si_code == SI_KERNEL) {
        protection_fault_examine(examination, &found, &instruction, registers);
        return found.has_address;
    }
    page_fault_examine(&found, &instruction, registers);
    bool is_push = instruction.operation == OPERATION_PUSH || instruction.operation == OPERATION_CALL;
    return found.access != ACCESS_UNKNOWN || addresses_are_same(found.address, counter) ||
           (is_push && found.address == registers->values[REGISTER_SP] - WORD_SIZE);
}

static bool returns_cxx_value(struct examination *examination, uint64_t address, bool is_outermost)
{
    const struct image *image = space_image_at(examination->space, address);
    if (!image || !image->module->dwarf)
        return false;
    const struct places *places = places_look_up(image->module, address - image->bias);
    const struct place *place = places && places->count ? &places->items[is_outermost ? places->count - 1 : 0] : NULL;
    return place && place->scopes && place->language == LANGUAGE_CXX && place_result_type(place) &&
           !text_equal(place->function, "main");
}

// The link register was loaded from a frame record that now lies below the stack pointer. It must be the only such
// pair, or the end of one run of them, as an overflow leaves.
uint64_t fault_link_slot(struct target *target, const struct registers *registers)
{
    uint64_t top = registers->values[REGISTER_SP], found = 0, last = 0;
    uint64_t link = architecture.return_address_strip(registers->values[REGISTER_LINK]);
    for (uint64_t record = top - 2 * WORD_SIZE; record >= top - RECORD_DEPTH_MAX && record < top;
         record -= 2 * WORD_SIZE) {
        if (target_word(target, record) != registers->values[REGISTER_FP] ||
            architecture.return_address_strip(target_word(target, record + WORD_SIZE)) != link)
            continue;
        if (found && last - record != 2 * WORD_SIZE)
            return 0;
        found = found ? found : record + WORD_SIZE;
        last = record;
    }
    return found;
}

// A signature that fails its check is replaced by a mark of the processor's, and the stack still has the program's
// bytes.
static void bad_return_record(struct examination *examination, const struct registers *registers)
{
    struct seen_fault *fault = &examination->report->seen.fault;
    uint64_t slot = fault_link_slot(examination->target, registers);
    fault->is_return = fault->has_address = true;
    fault->access = ACCESS_JUMP;
    fault->address = slot ? target_word(examination->target, slot) : registers->values[REGISTER_LINK];
    fault->may_be_altered = !slot;
}

// A jump's target loses its top byte on the way, and the register that it went through still has it.
static void arrival_examine(struct examination *examination, const struct registers *registers)
{
    const struct stack_frames *frames = &examination->stack.frames;
    struct seen_fault *fault = &examination->report->seen.fault;
    uint64_t arrived = registers->values[REGISTER_PC] << CHAR_BIT;
    struct instruction call;
    // A call would have put an address of code there.
    if (registers->values[REGISTER_LINK] << CHAR_BIT == arrived)
        bad_return_record(examination, registers);
    else if (frames->count > 1 &&
             code_instruction_at(examination->space, stack_frame_address(&frames->items[1]), &call) &&
             call.operands[0].type == OPERAND_REGISTER &&
             registers->values[call.operands[0].base] << CHAR_BIT == arrived)
        fault->address = registers->values[call.operands[0].base];
}

// Where the lower of two neighbours could be reached, only one of two statements is to blame.
static void pair_note(struct examination *examination, const struct instruction *instruction,
                      const struct registers *registers)
{
    const struct operand *other = &instruction->operands[OPERANDS_MAX - 1],
                         *own = &instruction->operands[!other->is_written];
    uint64_t first, second, address = examination->report->seen.fault.address;
    const struct image *image = space_image_at(examination->space, registers->values[REGISTER_PC]);
    bool is_shown = image && policy_wants_lines(&examination->policy, image->module);
    if (is_shown && instruction->has_more && operand_address(own, registers, &first) &&
        operand_address(other, registers, &second) && address >= (first > second ? first : second) &&
        address % PAGE_BYTES == 0)
        report_note(examination->report, "The compiler made one instruction of two accesses, and the second one "
                                         "failed. Its statement may be a neighbour of the one shown.");
}

static void access_examine(struct examination *examination, const struct instruction *instruction,
                           const struct registers *registers)
{
    static const enum access accesses[] = {ACCESS_UNKNOWN, ACCESS_READ, ACCESS_WRITE, ACCESS_JUMP};
    struct seen_fault *fault = &examination->report->seen.fault;
    const siginfo_t *info = &examination->target->signal;
    if (info->si_code == SI_KERNEL) {
        protection_fault_examine(examination, fault, instruction, registers);
        return;
    }
    fault->has_address = true;
    fault->address = (uint64_t)info->si_addr;
    bool is_fetch = addresses_are_same(fault->address, registers->values[REGISTER_PC]);
    fault->access = is_fetch ? ACCESS_JUMP : accesses[examination->target->page_fault];
    if (fault->access != ACCESS_JUMP)
        page_fault_examine(fault, instruction, registers);
    else if (!CALL_PUSH_SIZE)
        arrival_examine(examination, registers);
    pair_note(examination, instruction, registers);
    fault->is_misaligned = info->si_signo == SIGBUS && info->si_code == BUS_ADRALN;
}

static void instruction_examine(struct examination *examination, const struct registers *registers)
{
    struct seen_instruction *seen = &examination->report->seen.instruction;
    int signal = examination->target->signal.si_signo;
    struct instruction instruction = {0};
    seen->where = examination->report->witness;
    if (code_instruction_at(examination->space, registers->values[REGISTER_PC], &instruction))
        seen->mnemonic = code_instruction_name(examination->arena, examination->space, &instruction);
    seen->is_trap = instruction.operation == OPERATION_TRAP;
    seen->may_lack_return = seen->is_trap && returns_cxx_value(examination, instruction.address, false);
    if (signal == SIGFPE)
        seen->division = division_examine(examination, &instruction, registers);
    else if (signal == SIGILL && instruction.checks_return_address)
        bad_return_record(examination, registers);
    else if (signal == SIGSEGV || signal == SIGBUS)
        access_examine(examination, &instruction, registers);
}

void examine_fault(struct examination *examination)
{
    struct report *report = examination->report;
    struct seen_instruction *instruction = &report->seen.instruction;
    struct seen_fault *fault = &report->seen.fault;
    const siginfo_t *info = &examination->target->signal;
    const struct registers *registers = &examination->stack.frames.items[0].registers;
    if (instruction->is_past_end)
        instruction->may_lack_return = returns_cxx_value(examination, registers->values[REGISTER_PC] - 1, true);
    if (info->si_code <= 0 || instruction->is_past_end)
        return;
    if (!fault->has_run_data)
        instruction_examine(examination, registers);
    if (info->si_signo == SIGSEGV || info->si_signo == SIGBUS || fault->is_return || fault->has_run_data)
        fault->where = report->witness;
    fault->may_spell_bytes = !report->hides_values;
    if (fault->has_address)
        region_examine(examination);
    if (fault->has_address && register_is_known(registers, REGISTER_SP))
        stack_examine(examination, registers->values[REGISTER_SP]);
}
