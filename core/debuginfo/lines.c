#include "core/debuginfo/lines.h"

#include "core/arch/architecture.h"
#include "core/base/text.h"

enum { ROWS_BACK_MAX = 4096, EPILOGUE_MAX = 32, STATEMENT_ROWS_MAX = 64 };

const char *file_by_index(Dwarf_Die *unit, uint64_t index)
{
    Dwarf_Files *files;
    size_t count;
    return dwarf_getsrcfiles(unit, &files, &count) == 0 && index < count ? dwarf_filesrc(files, index, NULL, NULL)
                                                                         : NULL;
}

// Rows of discarded code lie from address 0 up, mixed with those of live code. Only their lines tell them apart.
static bool row_is_of_function(struct unit *unit, Dwarf_Line *row, int line, Dwarf_Die *function)
{
    int first_line = (int)die_number(function, DW_AT_decl_line, 0);
    const char *file = file_by_index(&unit->lines, die_number(function, DW_AT_decl_file, UINT64_MAX));
    if (line < first_line || (file && !text_equal(file, dwarf_linesrc(row, NULL, NULL))))
        return false;
    FOR_EACH (dead, &unit->discarded) {
        int dead_line = (int)die_number(&dead->die, DW_AT_decl_line, 0);
        if (dead_line > first_line && dead_line <= line)
            return false;
    }
    return true;
}

static size_t rows_up_to(Dwarf_Lines *rows, size_t count, uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        Dwarf_Addr start = 0;
        dwarf_lineaddr(dwarf_onesrcline(rows, middle), &start);
        if (start <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

// Another row must follow it.
static uint64_t row_last_address(Dwarf_Lines *rows, size_t index)
{
    Dwarf_Addr start = 0, end = 0;
    dwarf_lineaddr(dwarf_onesrcline(rows, index), &start);
    dwarf_lineaddr(dwarf_onesrcline(rows, index + 1), &end);
    return end > start ? end - 1 : start;
}

// For a load from outside the frame: the return that follows it with no call or branch between. Else 0.
static uint64_t return_after_load(const struct module *module, uint64_t address)
{
    struct instruction at;
    const struct operand *from = &at.operands[1];
    if (!module_instruction_at(module, address, &at) || from->type != OPERAND_MEMORY ||
        at.operation == OPERATION_ADDRESS || from->base == REGISTER_SP || from->base == REGISTER_FP)
        return 0;
    for (int i = 0; i < EPILOGUE_MAX && at.operation != OPERATION_CALL && at.operation != OPERATION_BRANCH; i++) {
        if (at.operation == OPERATION_RETURN)
            return at.address;
        uint64_t next = instruction_falls_through(&at) ? at.address + at.size : instruction_jump_target(&at);
        if (!module_instruction_at(module, next, &at))
            break;
    }
    return 0;
}

static bool code_runs_through(const struct module *module, uint64_t start, uint64_t end)
{
    struct instruction at;
    for (; start < end; start = at.address + at.size)
        if (!module_instruction_at(module, start, &at) || !instruction_falls_through(&at))
            return false;
    return true;
}

static bool rows_share_place(Dwarf_Line *left, Dwarf_Line *right)
{
    int lines[2] = {0, -1}, columns[2] = {0};
    dwarf_lineno(left, &lines[0]);
    dwarf_lineno(right, &lines[1]);
    dwarf_linecol(left, &columns[0]);
    dwarf_linecol(right, &columns[1]);
    return lines[0] == lines[1] && columns[0] == columns[1];
}

// The line of the statement that a row begins, or 0.
static int statement_line(Dwarf_Line *row)
{
    bool begins_statement = false;
    int line = 0;
    dwarf_linebeginstatement(row, &begins_statement);
    dwarf_lineno(row, &line);
    return begins_statement ? line : 0;
}

// The last row before `end` that begins a statement of the function itself, or NULL.
static Dwarf_Line *last_statement(struct unit *unit, Dwarf_Lines *rows, size_t end, const struct place *place)
{
    for (size_t index = end; index-- > 0 && end - index < STATEMENT_ROWS_MAX;) {
        Dwarf_Line *row = dwarf_onesrcline(rows, index);
        int line = statement_line(row);
        if (line && line <= place->line && row_is_of_function(unit, row, line, place->scopes->dies.items))
            return row;
    }
    return NULL;
}

// gcc loads a result straight into its register, and gives that load the place of the function's closing brace. It
// belongs to the last statement, if that has begun by then. Otherwise its line is not known.
static void result_load_settle(const struct module *module, struct unit *unit, uint64_t address, struct place *place)
{
    Dwarf_Lines *rows;
    size_t count;
    uint64_t ending = return_after_load(module, address);
    if (!ending || dwarf_getsrclines(&unit->lines, &rows, &count) != 0)
        return;
    size_t end = rows_up_to(rows, count, address), return_end = rows_up_to(rows, count, ending);
    Dwarf_Line *statement = last_statement(unit, rows, end, place);
    if (!rows_share_place(dwarf_onesrcline(rows, end - 1), dwarf_onesrcline(rows, return_end - 1)) || !statement ||
        statement_line(statement) == place->line)
        return;
    Dwarf_Addr start = 0;
    dwarf_lineaddr(statement, &start);
    bool is_last = statement_line(statement) > place->function_line && code_runs_through(module, start, address) &&
                   end <= return_end;
    for (size_t index = end; index < return_end; index++) {
        int line = statement_line(dwarf_onesrcline(rows, index));
        is_last &= !line || line == place->line;
    }
    place->line = is_last ? statement_line(statement) : place->line;
    place->is_line_guessed = !is_last;
    place->column = 0;
}

const char *line_find(const struct module *module, struct unit *unit, uint64_t address, struct place *place)
{
    Dwarf_Lines *rows;
    size_t count;
    if (dwarf_getsrclines(&unit->lines, &rows, &count) != 0)
        return NULL;
    const char *file = NULL;
    bool is_overlapped = false;
    FOR_EACH (dead, &unit->discarded)
        is_overlapped |= dead->start <= 1 && address <= dead->end && place->scopes;
    size_t end = rows_up_to(rows, count, address);
    for (size_t index = end; index-- > 0 && end - index < ROWS_BACK_MAX;) {
        Dwarf_Line *row = dwarf_onesrcline(rows, index);
        bool is_end = false;
        int line = 0;
        dwarf_lineendsequence(row, &is_end);
        dwarf_lineno(row, &line);
        if (is_end && !is_overlapped)
            break;
        if (is_end || (line && (is_overlapped || (place->is_line_guessed && place->scopes)) &&
                       !row_is_of_function(unit, row, line, &place->scopes->dies.items[0])))
            continue;
        file = dwarf_linesrc(row, NULL, NULL);
        if (line > 0) {
            place->line = line;
            if (place->is_line_guessed)
                place->guessed_from = row_last_address(rows, index);
            else
                dwarf_linecol(row, &place->column);
            break;
        }
        place->is_line_guessed = true;
    }
    bool is_own_line = place->line && !place->is_line_guessed && place->scopes &&
                       dwarf_tag(place->scopes->dies.items) == DW_TAG_subprogram;
    if (RESULT_LOADS_LOSE_THEIR_LINE && is_own_line)
        result_load_settle(module, unit, address, place);
    return file;
}
