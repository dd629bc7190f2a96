// Gets a finished report to someone: to a folder, to `run`, or to the program's stderr.
#pragma once

#include "core/commands/run/post.h"
#include "core/dump/dump.h"
#include "core/reporter/conversation.h"

struct delivery {
    const char *file; // in a folder of reports, or NULL
    bool is_with_run, is_printed;
};

const char *report_text(const struct conversation *conversation, const struct report *report);
struct wire_notice notice_of(const struct conversation *conversation, enum notice_type type);
struct delivery report_deliver(const struct conversation *conversation, struct report *report);
// After the report, since a core takes room and time, and reads memory that a report leaves alone.
void core_deliver(const struct conversation *conversation, struct dump_request request, struct delivery delivery);
