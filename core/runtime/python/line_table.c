#include "core/runtime/python/line_table.h"

#include "core/report/report.h"

enum { UNIT_BYTES = 2, NO_LINE = -128 };
enum form { FORM_ONE_LINE = 10, FORM_NO_COLUMNS = 13, FORM_LONG = 14, FORM_NONE = 15 }; // those below are short

struct reader {
    const uint8_t *at, *end;
};

static int sane(int64_t number)
{
    return number > 0 && number < REPORT_NUMBER_LIMIT ? (int)number : 0;
}

// 3.9: each pair moves the address, and then the line.
static int line_by_steps(struct reader reader, int64_t line, int64_t offset)
{
    for (int64_t address = 0; reader.end - reader.at >= 2 && (address += reader.at[0]) <= offset; reader.at += 2)
        line += (int8_t)reader.at[1];
    return sane(line);
}

// 3.10: each pair is the length of a range, and the move to its line.
static int line_by_ranges(struct reader reader, int64_t line, int64_t offset)
{
    for (int64_t end = 0; reader.end - reader.at >= 2; reader.at += 2) {
        int8_t move = (int8_t)reader.at[1];
        line += move == NO_LINE ? 0 : move;
        if ((end += reader.at[0]) > offset)
            return move == NO_LINE ? 0 : sane(line);
    }
    return 0;
}

static uint8_t byte_read(struct reader *reader)
{
    return reader->at < reader->end ? *reader->at++ : 0;
}

// Six bits a byte, the lowest first. The seventh says that more follow.
static int64_t number_read(struct reader *reader)
{
    int64_t number = 0;
    uint8_t byte = 64;
    for (int shift = 0; byte & 64 && shift < 32; shift += 6) {
        byte = byte_read(reader);
        number |= (int64_t)(byte & 63) << shift;
    }
    return number;
}

static int64_t signed_read(struct reader *reader)
{
    int64_t number = number_read(reader);
    return number & 1 ? -(number >> 1) : number >> 1;
}

static struct python_place entry_read(struct reader *reader, int form, int64_t *line)
{
    struct python_place place = {0};
    if (form == FORM_NONE)
        return place;
    if (form < FORM_ONE_LINE) {
        uint8_t packed = byte_read(reader);
        place.column = form * 8 + (packed >> 4 & 7) + 1;
        place.end_column = place.column + (packed & 15);
    } else if (form < FORM_NO_COLUMNS) {
        *line += form - FORM_ONE_LINE;
        place.column = byte_read(reader) + 1;
        place.end_column = byte_read(reader) + 1;
    } else {
        *line += signed_read(reader);
    }
    if (form == FORM_LONG) {
        int64_t more_lines = number_read(reader);
        place.column = sane(number_read(reader));
        place.end_column = sane(number_read(reader));
        place.end_column = more_lines ? 0 : place.end_column;
    }
    place.line = sane(*line);
    return place;
}

// From 3.11: each entry starts with its form, and the number of units that it covers.
static struct python_place place_by_entries(struct reader reader, int64_t line, int64_t offset)
{
    for (int64_t end = 0; reader.at < reader.end;) {
        uint8_t first = byte_read(&reader);
        struct python_place place = entry_read(&reader, first >> 3 & 15, &line);
        end += ((first & 7) + 1) * UNIT_BYTES;
        if (end > offset)
            return place;
    }
    return (struct python_place){0};
}

struct python_place python_place_find(int minor, const uint8_t *table, size_t size, int first_line, int64_t offset)
{
    struct reader reader = {table, table + size};
    if (offset < 0)
        return (struct python_place){.line = sane(first_line)};
    if (minor >= 11)
        return place_by_entries(reader, first_line, offset);
    return (struct python_place){.line = (minor == 9 ? line_by_steps : line_by_ranges)(reader, first_line, offset)};
}
