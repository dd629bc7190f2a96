#include "core/stack/conduct.h"

#include "core/arch/architecture.h"
#include "core/base/text.h"
#include "core/debuginfo/variable.h"
#include "core/report/report.h"
#include "core/stack/ways_out.h"
#include "core/value/layout.h"

#include <string.h>

enum { HELPER_BYTES_MAX = 4096 };

struct signature {
    bool is_declared_noreturn, takes_text, takes_format; // the last with arguments for it
};

static struct signature signature_of(const struct place *place)
{
    struct signature signature = {place_is_declared_noreturn(place), false, place_is_variadic(place)};
    FOR_EACH (variable, place_variables(place)) {
        const struct type *type = variable->is_argument ? variable_declared_type(variable) : NULL;
        signature.takes_text |= type_is_text(type);
        signature.takes_format |=
            text_contains(type_name(type_sort(type) == TYPE_POINTER ? type_target(type) : type), "__va_list");
    }
    signature.takes_format &= signature.takes_text;
    return signature;
}

// An optimiser that knows an argument leaves only the failing branch of a function that can return. It also splits such
// a branch off as a function of its own.
static bool may_be_failing_branch(struct module *module, const struct place *place, bool is_inlined, uint64_t address)
{
    const struct symbol *symbol = is_inlined ? NULL : module_function_at(module, address);
    if (symbol && text_contains(symbol->name, ".part."))
        return true;
    if (text_contains(place->function, "::~")) // that of LOG(FATAL)'s temporary
        return false;
    bool is_specialised = is_inlined || (symbol && text_contains(symbol->name, ".constprop."));
    FOR_EACH (variable, place_variables(place))
        if (variable->is_argument && !type_is_text(variable_declared_type(variable)) &&
            (is_specialised || !variable_has_location(variable)))
            return true;
    return false;
}

static bool calls_any(const struct ways_out *ways, enum call_sort sort)
{
    return ways->calls >> sort & 1;
}

// `before` is the code up to the frame's instruction, and `whole` goes on past that.
static unsigned reporting_judge(struct signature signature, const struct ways_out *before, const struct ways_out *whole)
{
    bool has_output = calls_any(whole, CALL_OUTPUT) || before->stop_sort == CALL_OUTPUT;
    bool only_reports = !calls_any(whole, CALL_UNKNOWN);
    if (calls_any(whole, CALL_WORK) || whole->may_exit_with_success)
        return 0;
    if (signature.takes_format)
        return CONDUCT_HELPS_ANY_CALLER | CONDUCT_HELPS_DIRECT_CALLER | CONDUCT_HELPS_LIBRARY;
    // A function that is yet to be written throws at once, too.
    if (before->stop_throws && !signature.is_declared_noreturn)
        return 0;
    // Its own checks and failures would all be its caller's one cause.
    if (before->has_loop || whole->has_like_failure || (before->stop_asserts && before->has_other_ending))
        return 0;
    if (signature.takes_text && has_output && only_reports)
        return CONDUCT_HELPS_DIRECT_CALLER | CONDUCT_HELPS_LIBRARY;
    // It may hand the text to the project's own logger, or put it into an exception.
    bool may_report = signature.takes_text ? before->calls || !before->stop_is_bare : has_output && only_reports;
    return !before->has_other_ending && (may_report || signature.is_declared_noreturn) ? CONDUCT_HELPS_DIRECT_CALLER
                                                                                       : 0;
}

static unsigned function_conduct(struct module *module, const struct code_ranges *parts, bool is_inlined,
                                 uint64_t address, struct signature signature)
{
    uint64_t size = 0;
    FOR_EACH (part, parts)
        size += part->end - part->start;
    if (!size || size > HELPER_BYTES_MAX)
        return 0;
    struct ways_out before = ways_out_find(module, parts, is_inlined, address, true);
    if (before.may_return && !signature.is_declared_noreturn)
        return 0;
    struct ways_out whole = ways_out_find(module, parts, is_inlined, address, false);
    bool never_returns = !whole.may_return || signature.is_declared_noreturn;
    unsigned conduct = reporting_judge(signature, &before, &whole);
    if (before.stop_sort == CALL_ENDS || before.stop_sort == CALL_MAY_END ||
        (before.stop_sort == CALL_UNKNOWN && never_returns && signature.takes_text))
        conduct |= CONDUCT_MAY_END_HERE;
    return conduct | (never_returns ? CONDUCT_NEVER_RETURNS : 0);
}

static unsigned call_conduct(const struct module *module, uint64_t address)
{
    size_t size = 0;
    const uint8_t *code = module_bytes(module, address + 1 - CALL_SIZE_MAX, &size);
    struct instruction call;
    if (!code || size < CALL_SIZE_MAX || module_is_foreign(module) ||
        !architecture.fixed_call_decode(code, address + 1, &call))
        return 0;
    // A slot that is no import is a variable.
    bool is_direct = call.operands[0].type == OPERAND_CONSTANT || module_import_at(module, call.operands[0].number);
    return is_direct ? CONDUCT_CALLS_DIRECTLY : 0;
}

unsigned place_conduct(struct module *module, const struct place *place, bool is_inlined, uint64_t address)
{
    SCOPED_ARENA(arena);
    unsigned conduct = call_conduct(module, address);
    if (!place->scopes)
        return conduct;
    struct signature signature = signature_of(place);
    // "return fatal(...)" is an idiom, but most functions with a result are meant to give one.
    if (place_result_type(place) && !signature.is_declared_noreturn && !signature.takes_format)
        return conduct;
    struct code_ranges parts = place_ranges(arena, place, 0);
    unsigned own = function_conduct(module, &parts, is_inlined, address, signature);
    bool is_doubtful = own && !signature.is_declared_noreturn && !signature.takes_format &&
                       (is_inlined || place_may_be_optimised(place)) &&
                       may_be_failing_branch(module, place, is_inlined, address);
    return is_doubtful ? conduct : conduct | own;
}

unsigned code_conduct(struct module *module, struct code_range function, uint64_t address)
{
    const struct symbol *symbol = module_function_at(module, address);
    bool is_piece = symbol && strchr(symbol->name, '.'); // such as total.cold
    return call_conduct(module, address) | (is_piece ? 0
                                                     : function_conduct(module, &(struct code_ranges){&function, 1, 0},
                                                                        false, address, (struct signature){0}));
}
