#include "core/observe/blame/call_arguments.h"

#include "core/base/text.h"
#include "core/flow/name/fault_chain.h"
#include "core/runtime/glibc/calls.h"
#include "core/runtime/glibc/formats.h"

#include <string.h>

enum { FORMAT_BYTES_MAX = 4096, ARGUMENTS_MAX = 16, READ_AHEAD_MAX = 256 };

struct suspects {
    int certain, possible; // how many
    int position;
    uint64_t value;
};

// Arguments past the registers lie on the stack, unless floating-point ones have filled that first.
static struct term *argument_term(struct activation *activation, int position)
{
    uint64_t bottom = 0;
    if (position < ARGUMENT_REGISTER_COUNT)
        return term_before(activation, activation->node, cell_of_register(architecture.argument_registers[position]));
    if (position >= ARGUMENTS_MAX || !activation_frame_register(activation, activation->node, REGISTER_SP, &bottom))
        return NULL;
    uint64_t address = bottom + (uint64_t)(position - ARGUMENT_REGISTER_COUNT) * WORD_SIZE;
    return term_before(activation, activation->node, cell_of_slot(address, WORD_SIZE));
}

// String functions read in aligned blocks, and a FILE's fields lie a little way in.
static bool pointer_explains_fault(const struct activation *activation, uint64_t pointer)
{
    const struct seen_fault *fault = &activation->examination->report->seen.fault;
    if (!pointer)
        return fault->address < PAGE_BYTES;
    const struct mapping *mapping = target_mapping(activation->examination->target, pointer);
    bool is_refused = !mapping || (fault->access == ACCESS_WRITE && !mapping->writable);
    return is_refused && fault->address - pointer + READ_AHEAD_MAX < 2 * READ_AHEAD_MAX;
}

static void suspect_consider(struct activation *activation, int position, struct suspects *suspects)
{
    struct term *term = argument_term(activation, position);
    uint64_t value;
    if (!term || !term_present_value(activation, term, WORD_SIZE, &value)) {
        suspects->possible++;
        suspects->position = suspects->certain || !term ? suspects->position : position;
    } else if (pointer_explains_fault(activation, value)) {
        suspects->certain++;
        suspects->position = position;
        suspects->value = value;
    }
}

static struct chain argument_chain(struct activation *activation, int position, uint64_t value)
{
    return chain_follow(activation, argument_term(activation, position), value, WORD_SIZE, true);
}

static void null_argument_record(struct seen_value *value, const char *demands, int position)
{
    value->is_null_argument = true;
    value->is_null_stream = demands[position] == 'F';
}

static struct chain demanded_argument_chain(struct activation *activation, const char *demands)
{
    struct seen_value *value = &activation->examination->report->seen.value;
    struct suspects suspects = {.position = -1};
    for (int position = 0; demands[position]; position++)
        if (demands[position] != '.')
            suspect_consider(activation, position, &suspects);
    bool is_last_left = !suspects.certain && suspects.possible == 1 && value->is_null_argument;
    value->is_null_argument &= suspects.certain || suspects.possible;
    if (suspects.certain != 1 && !is_last_left)
        return (struct chain){0};
    if (!suspects.value)
        null_argument_record(value, demands, suspects.position);
    return argument_chain(activation, suspects.position, suspects.value);
}

// The fortified functions take a flag before the format, and those that write a string its size too.
static int fortified_shift(struct activation *activation, const char *callee)
{
    const struct instruction *call = activation_instruction(activation, activation->node);
    if (!text_ends(code_destination(activation->examination->space, call).symbol, "_chk"))
        return 0;
    return text_among(callee, "sprintf snprintf") ? 2 : 1;
}

static struct conversions call_conversions(struct activation *activation, const char *callee)
{
    int position = libc_format_position(callee) + fortified_shift(activation, callee);
    uint64_t address;
    if (libc_format_position(callee) < 0 ||
        !term_present_value(activation, argument_term(activation, position), WORD_SIZE, &address))
        return (struct conversions){0};
    const char *format = target_string(activation->examination->target, activation->arena, address, FORMAT_BYTES_MAX);
    return format_pointer_conversions(activation->arena, format ? format : "", libc_format_is_scanned(callee),
                                      position + 1);
}

// Its value is lost, but it has too few bits for any address that is in use, and so has the fault's.
static bool is_narrow_number(struct activation *activation, int position)
{
    struct term *term = argument_term(activation, position);
    int64_t address = (int64_t)activation->examination->report->seen.fault.address;
    return term && term_source(activation, term).size < WORD_SIZE && address >= INT32_MIN && address <= UINT32_MAX;
}

// They are used in order. printf writes "(null)" for a NULL string, and reads any other in blocks.
static bool conversion_explains_fault(const struct seen_fault *fault, const struct conversion *conversion,
                                      uint64_t value, bool is_scanned)
{
    if (!is_scanned && text_ends(conversion->text, "s"))
        return value;
    return value == fault->address || value >= PAGE_BYTES;
}

static struct chain converted_argument_chain(struct activation *activation, const struct conversions *conversions,
                                             bool is_scanned)
{
    struct observations *seen = &activation->examination->report->seen;
    FOR_EACH (conversion, conversions) {
        struct suspects own = {0};
        suspect_consider(activation, conversion->position, &own);
        if (own.possible && is_narrow_number(activation, conversion->position)) {
            own.certain = 1;
            own.value = seen->fault.address;
        }
        if (own.certain && conversion_explains_fault(&seen->fault, conversion, own.value, is_scanned)) {
            seen->value.conversion = conversion->text;
            seen->value.is_scanned = is_scanned;
            return argument_chain(activation, conversion->position, own.value);
        }
    }
    return (struct chain){0};
}

struct chain bad_argument_chain(const struct frame_statement *culprit, const char *callee)
{
    struct activation *activation = culprit->site.activation;
    struct conversions conversions = call_conversions(activation, callee);
    // An argument of a conversion explains the fault as well as one that the function always needs.
    if (conversions.count)
        activation->examination->report->seen.value.is_null_argument = false;
    struct chain chain = converted_argument_chain(activation, &conversions, libc_format_is_scanned(callee));
    if (chain.links.count || !libc_call_demands(callee))
        return chain;
    return demanded_argument_chain(activation, libc_call_demands(callee));
}

void passed_argument_record(const struct frame_statement *culprit, const char *callee, const struct chain *chain)
{
    const struct link *passed = chain_link_in(chain, culprit->site.activation);
    const char *demands = libc_call_demands(callee);
    if (!demands || passed == chain->links.items || passed->value)
        return;
    for (int position = 0; demands[position] && position < ARGUMENT_REGISTER_COUNT; position++)
        if (passed[-1].term->cell.register_number == architecture.argument_registers[position])
            null_argument_record(&passed->activation->examination->report->seen.value, demands, position);
}

void length_record(const struct frame_statement *culprit, const char *callee)
{
    enum { LENGTH_POSITION = 2 };
    struct activation *caller = culprit->site.activation;
    struct examination *examination = caller->examination;
    if (!caller->depth || examination->report->hides_values ||
        !text_among(callee, "memcpy memmove mempcpy memset strncpy"))
        return;
    // After a tail call, only the callee may still have it.
    struct activation *called = activation_at(examination, caller->depth - 1);
    struct cell argument = cell_of_register(architecture.argument_registers[LENGTH_POSITION]);
    uint64_t length;
    bool is_known = term_present_value(caller, argument_term(caller, LENGTH_POSITION), WORD_SIZE, &length) ||
                    (activation_is_traceable(called) && activation_caller(called) == caller &&
                     term_present_value(called, term_after(called, called->graph->root, argument), WORD_SIZE, &length));
    if (is_known && (int64_t)length < 0)
        examination->report->seen.value.length = KNOWN(length);
}

// A register that was set for an earlier call, or for none, is no argument of this one.
static bool is_set_for_call(struct activation *activation, int number)
{
    size_t writer = cell_writer(activation, activation->node, cell_of_register(number));
    return writer != NO_NODE && activation_instruction(activation, writer)->operation != OPERATION_CALL;
}

const char *null_argument_name(const struct frame_statement *culprit)
{
    struct activation *activation = culprit->site.activation;
    const char *found = NULL;
    for (int position = 0; position < ARGUMENT_REGISTER_COUNT; position++) {
        uint64_t value;
        if (!is_set_for_call(activation, architecture.argument_registers[position]) ||
            !term_present_value(activation, argument_term(activation, position), WORD_SIZE, &value) || value)
            continue;
        struct chain chain = argument_chain(activation, position, 0);
        struct candidates candidates = chain_candidates(&culprit->statement, &chain);
        struct name name = name_choose(&culprit->statement, &candidates);
        const struct tokens *tokens = &culprit->statement.tokens;
        if (!name.is_spelled || type_sort(name.path->type) != TYPE_POINTER ||
            !token_is(tokens, name.range.start - 1, "( ,") || !token_is(tokens, name.range.end, ", )"))
            continue;
        if (found && !text_equal(found, name.text))
            return NULL;
        found = name.text;
    }
    return found;
}
