#include "core/logparse/speaker.h"

#include "core/base/text.h"
#include "core/logparse/dialect.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { PID_DIGITS_MIN = 5, YEAR_DIGITS = 4 };

// Each of these returns the end of a prefix that starts at `text`, or NULL.

static const char *digits_then(const char *text, const char *closing)
{
    size_t digits = text ? strspn(text, DIGITS) : 0;
    return digits ? text_after(text + digits, closing) : NULL;
}

// "[node1:04180]"
static const char *host_and_pid_skip(const char *text)
{
    const char *colon = text + 1;
    bool has_letter = false;
    for (; isalnum((unsigned char)*colon) || (*colon && strchr("._-", *colon)); colon++)
        has_letter |= isalpha((unsigned char)*colon) != 0;
    bool has_pid = has_letter && *colon == ':' && strspn(colon + 1, DIGITS) >= PID_DIGITS_MIN;
    return has_pid ? digits_then(colon + 1, "]") : NULL;
}

// "[1,3]<stderr>:"
static const char *mpirun_tag_skip(const char *text)
{
    const char *stream = digits_then(digits_then(text + 1, ","), "]<std");
    return text_after(stream, "err>:") ? text_after(stream, "err>:") : text_after(stream, "out>:");
}

// The same, or "[rank3]:"
static const char *rank_tag_skip(const char *text)
{
    const char *tag = mpirun_tag_skip(text);
    return tag ? tag : digits_then(text_after(text, "[rank"), "]:");
}

// "3:" or "[3]", as a word
static const char *bare_number_skip(const char *text)
{
    const char *end = *text == '[' ? digits_then(text + 1, "]") : digits_then(text, ":");
    return end && (!*end || *end == ' ') ? end : NULL;
}

static struct speaker speaker_between(const char *start, const char *end, bool is_bare_number)
{
    struct speaker speaker = {.is_bare_number = is_bare_number, .text = end};
    snprintf(speaker.name, sizeof speaker.name, "%.*s", (int)(end - start), start);
    return speaker;
}

struct speaker speaker_of(const char *line)
{
    for (const char *open = line, *end; (open = strchr(open, '[')); open++)
        if ((end = rank_tag_skip(open)) || (end = host_and_pid_skip(open)))
            return speaker_between(open, end, false);
    bool has_date = strspn(line, DIGITS) == YEAR_DIGITS && line[YEAR_DIGITS] == '-';
    const char *start = has_date ? strchrnul(line, ' ') : line;
    start += strspn(start, " ");
    const char *end = bare_number_skip(start);
    return end ? speaker_between(start, end, true) : (struct speaker){.text = line};
}

// mpirun tags each piece that it has read, wherever in a line that falls.
static const char *second_tag_find(const char *line)
{
    int count = 0;
    for (const char *open = line; (open = strchr(open, '[')); open++)
        if (mpirun_tag_skip(open) && count++)
            return open;
    return NULL;
}

const char *speaker_change_find(const char *line)
{
    const char *second_tag = second_tag_find(line);
    if (second_tag)
        return second_tag;
    const char *first_end = NULL;
    for (const char *open = line, *end; (open = strchr(open, '[')); open++) {
        if (!(end = host_and_pid_skip(open)))
            continue;
        if (first_end)
            return first_end + strspn(first_end, "[] " DIGITS) > open ? open : NULL;
        first_end = end;
    }
    return NULL;
}
