// Going through every text that a report saves, by the table of its fields, so that none can be forgotten.
#pragma once

#include "core/report/report.h"

enum text_sort {
    TEXT_PROSE,   // may hold any of the program's text; a field is this unless the table says otherwise
    TEXT_VALUE,   // a variable, with its strings in quotes
    TEXT_COMMAND, // a word of the command line
    TEXT_FIXED,   // names code, a place or a label, is source, or is in our own words alone
};

// The text is not NULL, and may be replaced. One that two parts of the report share is visited once.
typedef void text_visitor(const char **text, enum text_sort sort, void *argument);

void report_each_text(struct report *report, text_visitor *visit, void *argument);
