// Bad accesses and jumps.
#include "core/arch/architecture.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/diagnose/rules.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

enum { NULL_PAGE = 4096 };

struct finding access_finding(const struct claim *claim, const struct observations *seen)
{
    return (struct finding){claim, .function = seen->calls.callee, .access = seen->fault.access,
                            .address = {(int64_t)seen->fault.address, seen->fault.has_address}};
}

static const char *region_remark(const struct seen_fault *fault)
{
    if (!architecture.address_is_valid(fault->address))
        return "a wild pointer: the address is not canonical, so no memory can be there";
    if (fault->is_misaligned && fault->region == REGION_CODE)
        return "which is in the middle of an instruction";
    if (fault->region == REGION_UNMAPPED)
        return "where nothing is mapped";
    if (fault->region == REGION_NO_ACCESS)
        return "in memory that allows no access";
    bool is_data = fault->access == ACCESS_JUMP && fault->region != REGION_UNKNOWN;
    return is_data ? "which is data, not code" : "which the program may not touch";
}

struct finding bus_error(const struct observations *seen)
{
    const struct seen_fault *fault = &seen->fault;
    if (seen->signal.number != SIGBUS || seen->signal.code == SI_KERNEL || fault->is_misaligned || fault->has_run_data)
        return NOTHING;
    bool is_past_end = fault->file_size.is_known && fault->offset_in_file >= fault->file_size.value;
    struct finding found = access_finding(is_past_end ? &PAST_END_OF_FILE : &BUS_ERROR, seen);
    found.file = fault->file;
    found.size = fault->file_size;
    found.offset = (struct amount){fault->offset_in_file, fault->file};
    found.remark = fault->room == ROOM_IS_LEFT ? "over its quota" : "full";
    if (!is_past_end && fault->room == ROOM_IS_GONE) {
        found.claim = &FILE_SYSTEM_IS_FULL;
        found.size = KNOWN(fault->file_system_size);
    }
    return found;
}

static const struct claim *jump_claim(const struct observations *seen)
{
    if (seen->fault.is_return)
        return &RETURN_OVERWRITTEN;
    if (seen->fault.has_run_data)
        return &DATA_RAN;
    if (!seen->fault.has_address || seen->fault.address)
        return &BAD_JUMP;
    if (seen->value.name || seen->calls.is_called_by_culprit)
        return &NULL_CALLED;
    if (seen->calls.has_caller)
        return &NULL_CALLED_BELOW;
    return seen->fault.where == SEEN_IN_LOG ? &NULL_JUMPED_TO : &BAD_JUMP;
}

struct finding bad_jump(const struct observations *seen)
{
    const struct seen_fault *fault = &seen->fault;
    if (fault->access != ACCESS_JUMP)
        return NOTHING;
    return (struct finding){jump_claim(seen), .expression = seen->value.name, .remark = region_remark(fault),
                            .address = {(int64_t)fault->address, fault->has_address || fault->where != SEEN_IN_LOG}};
}

struct finding fault_without_address(const struct observations *seen)
{
    if (seen->fault.has_address)
        return NOTHING;
    if (seen->instruction.mnemonic)
        return (struct finding){&PROTECTION_FAULT, .name = seen->instruction.mnemonic};
    return (struct finding){seen->fault.access ? &ACCESS_NOT_LOGGED : &ACCESS_FAILED, .access = seen->fault.access};
}

struct finding stack_overflow(const struct observations *seen)
{
    const struct seen_stack_end *end = &seen->stack_end;
    const struct seen_calls *calls = &seen->calls;
    if (end->largest_frame >= end->bytes_used / 2 && end->largest_frame > NULL_PAGE)
        return (struct finding){&FRAME_TOO_LARGE, .size = KNOWN(end->largest_frame)};
    return (struct finding){&STACK_RAN_OUT, .function = calls->is_recursion_users ? NULL : calls->callee,
                            .name = calls->recursing, .count = {calls->recursion_depth, calls->recursion_depth > 0},
                            .size = {(int64_t)end->bytes_used, end->where != SEEN_IN_LOG}};
}

struct finding misaligned_access(const struct observations *seen)
{
    struct finding found = access_finding(&MISALIGNED, seen);
    found.name = seen->instruction.mnemonic;
    return seen->fault.is_misaligned ? found : NOTHING;
}

struct finding null_access(const struct observations *seen)
{
    const struct seen_fault *fault = &seen->fault;
    const struct seen_value *value = &seen->value;
    bool is_unmapped = fault->region == REGION_UNMAPPED || fault->region == REGION_UNKNOWN;
    bool is_minus_one = fault->has_pointer && fault->pointer == UINT64_MAX;
    bool is_exact = !fault->address || (fault->has_pointer && !fault->pointer);
    if (!is_unmapped || is_minus_one || (!is_exact && fault->address >= NULL_PAGE))
        return NOTHING;
    struct finding found = access_finding(&NULL_ACCESSED, seen);
    found.expression = value->flaw == FLAW_ZERO && !value->is_null_stream && !value->owner ? value->name : NULL;
    if (value->is_null_argument && seen->calls.callee)
        found.claim = &NULL_ARGUMENT;
    else if (!found.expression && !is_exact)
        found.claim = &NEAR_NULL_ACCESSED;
    else if (is_exact && fault->address)
        found.offset = KNOWN(fault->address);
    return found;
}

struct finding read_only_write(const struct observations *seen)
{
    const struct seen_fault *fault = &seen->fault;
    if (fault->access != ACCESS_WRITE || (fault->region != REGION_READ_ONLY && fault->region != REGION_CODE))
        return NOTHING;
    struct finding found = access_finding(fault->literal ? &LITERAL_WRITTEN : &READ_ONLY_WRITTEN, seen);
    found.quote = fault->literal;
    found.file = fault->file ? path_name(fault->file) : NULL;
    return found;
}

struct finding bad_address(const struct observations *seen)
{
    struct finding found = access_finding(&BAD_ADDRESS, seen);
    found.remark = region_remark(&seen->fault);
    return found;
}

struct finding fault_below_script(const struct observations *seen)
{
    bool says_more = seen->calls.native && !seen->stack_end.where && !is_aborting(seen);
    return says_more ? (struct finding){&FAULT_BELOW_SCRIPT, .function = seen->calls.native} : NOTHING;
}

struct finding pointer_pattern(const struct observations *seen)
{
    const struct seen_fault *fault = &seen->fault;
    uint64_t pointer = fault->has_pointer ? fault->pointer : fault->address;
    uint8_t bytes[sizeof pointer + 1] = {0}, last = (uint8_t)(pointer >> 56);
    memcpy(bytes, &pointer, sizeof pointer);
    size_t printable = 0;
    while (isprint(bytes[printable]))
        printable++;
    bool is_one_byte = memcmp(bytes, bytes + 1, sizeof pointer - 1) == 0;
    bool is_filled = memcmp(bytes + 2, bytes + 3, sizeof pointer - 3) == 0; // but for an offset that was added
    bool is_poison = pointer >> 48 == 0xdead || pointer >> 16 == 0xdead || pointer >> 32 == 0xbaadf00d ||
                     pointer >> 32 == 0xfeeefeee;
    if (!fault->has_address || fault->may_be_altered)
        return NOTHING;
    if (pointer == UINT64_MAX)
        return (struct finding){.claim = &POINTER_IS_MAP_FAILED};
    if (printable == sizeof pointer && !is_one_byte)
        return (struct finding){&POINTER_IS_TEXT, .bytes = {(int64_t)pointer, fault->may_spell_bytes}};
    if (is_filled && last && last != UINT8_MAX)
        return (struct finding){&POINTER_IS_FILL, .bytes = KNOWN(last)};
    return is_poison ? (struct finding){.claim = &POINTER_IS_POISON} : NOTHING;
}

struct finding memory_fault(const struct observations *seen)
{
    return is_aborting(seen) ? NOTHING : access_finding(&MEMORY_FAULTED, seen);
}
