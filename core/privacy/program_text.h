// What may leave the machine by default. No list of names knows every secret, so this needs none.
#pragma once

#include "core/report/report.h"

// Takes out the program's arguments and the contents of its strings and byte arrays. Their lengths stay, and so do
// numbers, source and the message.
void report_drop_program_text(struct report *report);
