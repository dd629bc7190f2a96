// The messages that glibc and GLib leave behind when they abort. Their checks are static functions, so in a stripped
// library nothing else tells which one failed. Only the parts that the library itself writes count.
#pragma once

#include "core/report/report.h"

// These fill in the check and the assertion of an abort that was seen with its message.
void glibc_message_read(struct report *report);
void glib_message_read(struct seen_abort *abort);
