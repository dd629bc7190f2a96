#include "core/stack/ways_out.h"

#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/stack/code.h"

// An optimiser mixes a few of the caller's instructions into an inlined call.
enum { INSTRUCTIONS_MAX = 1000, FOREIGN_INSTRUCTIONS_MAX = 6, CALLEE_BYTES_MAX = 512 };

struct walk {
    struct arena *arena;
    struct module *module;
    const struct code_ranges *parts;
    bool is_inlined, ends_at_stop;
    uint64_t stop, last_exit;
    const char *stop_callee;
    struct table marks; // by address: the walk while it is on the present path, and then the module
    struct ways_out found;
};

static enum call_sort sort_by_name(const char *name)
{
    static const char *const names[] = {
        [CALL_NEUTRAL] = "strlen strerror strerror_r __xpg_strerror_r __errno_location snprintf vsnprintf sprintf "
                         "vsprintf asprintf vasprintf memcpy memset strcpy strcat strcmp strrchr fflush getenv getpid "
                         "time backtrace gettext dcgettext signal sigaction flockfile funlockfile malloc free",
        [CALL_OUTPUT] = "printf fprintf dprintf vprintf vfprintf vdprintf puts fputs putchar fputc putc fwrite write "
                        "writev perror warn warnx vwarn vwarnx syslog vsyslog backtrace_symbols_fd",
        [CALL_WORK] = "execl execlp execle execv execvp execve execvpe fork system read recv recvfrom recvmsg accept "
                      "accept4 poll select epoll_wait fgets fread getline getdelim __getdelim getchar getc fgetc "
                      "__uflow scanf fscanf wait waitpid",
        [CALL_MAY_END] = "raise kill pthread_kill error error_at_line",
        [CALL_ENDS] = "abort exit _exit _Exit quick_exit err errx verr verrx __assert_fail __cxa_throw std::terminate",
        [CALL_SAFEGUARD] = "__stack_chk_fail __chk_fail _Unwind_Resume"};
    for (size_t sort = CALL_NEUTRAL; sort < COUNT_OF(names); sort++)
        if (text_among(name, names[sort]))
            return (enum call_sort)sort;
    if (text_starts(name, "std::__throw_"))
        return CALL_SAFEGUARD;
    if (text_starts(name, "std::"))
        return text_contains(name, "operator<<") || text_contains(name, "ostream") ? CALL_OUTPUT : CALL_NEUTRAL;
    return text_starts(name, "__cxa_") || text_starts(name, "operator ") ? CALL_NEUTRAL : CALL_UNKNOWN;
}

// Without optimisation, the compiler does not know this of a function that is not declared so.
static bool has_no_way_back(struct module *module, uint64_t entry)
{
    const struct symbol *symbol = module_function_at(module, entry);
    if (!symbol || symbol->start != entry || !symbol->size || symbol->size > CALLEE_BYTES_MAX)
        return false;
    struct instruction at = {.address = entry};
    while (at.address + at.size < entry + symbol->size) {
        if (!module_instruction_at(module, at.address + at.size, &at) || at.operation == OPERATION_RETURN)
            return false;
        bool jumps = at.operation == OPERATION_JUMP || at.operation == OPERATION_BRANCH;
        if (jumps && instruction_jump_target(&at) - entry >= symbol->size)
            return false;
    }
    return true;
}

static enum call_sort call_sort_of(const struct walk *walk, const struct instruction *call)
{
    struct destination callee = module_destination(walk->module, call);
    enum call_sort sort = callee.symbol ? sort_by_name(name_as_called(walk->arena, callee.symbol)) : CALL_UNKNOWN;
    return sort == CALL_UNKNOWN && callee.address && has_no_way_back(walk->module, callee.address) ? CALL_ENDS : sort;
}

static bool is_inside(const struct walk *walk, uint64_t address)
{
    FOR_EACH (part, walk->parts)
        if (address >= part->start && address < part->end)
            return true;
    return false;
}

static bool share_source_line(struct module *module, uint64_t one, uint64_t other)
{
    const struct places *left = module_places(module, one), *right = module_places(module, other);
    for (size_t i = 0; i < left->count && left->count == right->count; i++)
        if (left->items[i].line != right->items[i].line)
            return false;
    return one == other || (left->count && left->count == right->count);
}

static bool is_exit(const char *name)
{
    return text_among(name, "exit _exit _Exit quick_exit err errx verr verrx");
}

static void ending_note(struct walk *walk, const struct instruction *at, bool has_zero_argument)
{
    const char *name = module_destination(walk->module, at).symbol;
    walk->found.may_exit_with_success |= has_zero_argument && is_exit(name);
    walk->found.has_other_ending |=
        !text_equal(name, walk->stop_callee) || !share_source_line(walk->module, at->address, walk->stop);
    if (is_exit(name) && walk->last_exit)
        walk->found.has_like_failure |= !share_source_line(walk->module, at->address, walk->last_exit);
    walk->last_exit = is_exit(name) ? at->address : walk->last_exit;
}

// Returns whether the code after it runs.
static bool call_visit(struct walk *walk, const struct instruction *call, bool has_zero_argument)
{
    enum call_sort sort = call_sort_of(walk, call);
    bool is_last =
        !walk->is_inlined && call->operation == OPERATION_CALL && !is_inside(walk, call->address + call->size);
    bool is_stop = call->address == walk->stop;
    const char *name = module_destination(walk->module, call).symbol;
    walk->found.has_like_failure |=
        name && text_equal(name, walk->stop_callee) && !share_source_line(walk->module, call->address, walk->stop);
    if (is_stop) {
        walk->found.stop_sort = is_last && sort == CALL_UNKNOWN ? CALL_ENDS : sort;
        walk->found.stop_throws = text_equal(name, "__cxa_throw");
        walk->found.stop_asserts = text_equal(name, "__assert_fail");
        walk->found.stop_is_bare = text_among(name, "abort exit _exit _Exit quick_exit raise __assert_fail");
    }
    if (sort == CALL_SAFEGUARD)
        return false;
    if (sort == CALL_ENDS || is_last || (is_stop && walk->ends_at_stop)) {
        ending_note(walk, call, has_zero_argument);
        return false;
    }
    walk->found.calls |= 1U << sort;
    return true;
}

static bool sets_zero_argument(const struct instruction *at, bool was_zero)
{
    if (!(at->changed_registers & REGISTER_BIT(REGISTER_FIRST_ARGUMENT)))
        return was_zero;
    return at->operation == OPERATION_MOVE && at->operands[1].type == OPERAND_CONSTANT && !at->operands[1].number;
}

static void instruction_visit(struct walk *walk, uint64_t address, int foreign_count, bool has_zero_argument)
{
    struct ways_out *found = &walk->found;
    void *mark = table_find(&walk->marks, address);
    found->has_loop |= mark == walk;
    if (mark)
        return;
    struct instruction at;
    foreign_count = is_inside(walk, address) ? 0 : foreign_count + 1;
    if (walk->marks.count >= INSTRUCTIONS_MAX || !module_instruction_at(walk->module, address, &at) ||
        foreign_count > (walk->is_inlined ? FOREIGN_INSTRUCTIONS_MAX : 0) ||
        (foreign_count && at.operation == OPERATION_CALL)) {
        found->may_return = true;
        return;
    }
    *table_slot(walk->arena, &walk->marks, address) = walk;
    uint64_t target = instruction_jump_target(&at);
    bool is_tail_call = at.operation == OPERATION_JUMP && !walk->is_inlined && !is_inside(walk, target);
    bool goes_on = instruction_falls_through(&at);
    if (at.operation == OPERATION_CALL) {
        goes_on = call_visit(walk, &at, has_zero_argument);
    } else if (is_tail_call) {
        found->may_return |= call_visit(walk, &at, has_zero_argument);
    } else if (at.operation == OPERATION_TRAP || at.operation == OPERATION_BREAKPOINT) {
        found->stop_sort = address == walk->stop ? CALL_ENDS : found->stop_sort;
        found->stop_is_bare |= address == walk->stop;
        goes_on = false;
    } else if (target) {
        instruction_visit(walk, target, foreign_count, has_zero_argument);
    } else {
        found->may_return |= at.operation == OPERATION_RETURN || at.operation == OPERATION_JUMP;
    }
    if (goes_on)
        instruction_visit(walk, address + at.size, foreign_count, sets_zero_argument(&at, has_zero_argument));
    *table_slot(walk->arena, &walk->marks, address) = walk->module;
}

// An address may lie within a call, as that of a caller's frame does.
static bool instruction_holding(const struct walk *walk, uint64_t address, struct instruction *found)
{
    FOR_EACH (part, walk->parts) {
        *found = (struct instruction){.address = part->start};
        for (int count = 0; address >= part->start && address < part->end && count < INSTRUCTIONS_MAX &&
                            module_instruction_at(walk->module, found->address + found->size, found);
             count++)
            if (address < found->address + found->size)
                return true;
    }
    return false;
}

struct ways_out ways_out_find(struct module *module, const struct code_ranges *parts, bool is_inlined, uint64_t stop,
                              bool ends_at_stop)
{
    SCOPED_ARENA(arena);
    struct walk walk = {arena, module, parts, is_inlined, .ends_at_stop = ends_at_stop};
    struct instruction at;
    if (!instruction_holding(&walk, stop, &at))
        return (struct ways_out){.may_return = true};
    walk.stop = at.address;
    walk.stop_callee = at.operation == OPERATION_CALL || at.operation == OPERATION_JUMP
                           ? module_destination(module, &at).symbol
                           : NULL;
    // Nothing says where an inlined call is entered.
    for (size_t i = 0; i < (is_inlined ? parts->count : 1); i++)
        if (parts->items[i].start < parts->items[i].end)
            instruction_visit(&walk, parts->items[i].start, 0, false);
    return walk.found;
}
