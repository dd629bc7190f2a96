// The reporter's side of a conversation with the shim.
#pragma once

#include "core/inspect/passes.h"
#include "core/target/shim.h"

struct conversation {
    int socket;
    struct wire_event event;
    struct inspection inspection;
    uint64_t modules_epoch; // as of the inspection
    int64_t due_ns;         // when the shim stops waiting for the present event
    struct arena *arena;    // the present event's
};

// Each returns whether it did what the event asked.
bool serve_report(struct conversation *conversation);
bool serve_disabled(const struct conversation *conversation);
bool serve_recount(struct conversation *conversation);
bool serve_query(struct conversation *conversation);
// Gives the reporter the whole deadline again, from now.
void conversation_restart_clock(const struct conversation *conversation);
