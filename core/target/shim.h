// The reporter's end of the socket to the shim.
#pragma once

#include "core/base/error.h"
#include "core/target/target.h"
#include "preload/wire/protocol.h"

// False at the end of the conversation, with an empty message, or for a record that is not a valid event.
MUST_CHECK bool shim_receive_event(int socket, struct wire_event *event, struct error *error);
// Sends a request that has a number or a text, in pieces if need be. Returns the shim's verdict.
bool shim_tell(int socket, enum wire_request_type type, uint64_t number, const char *text);
// The same without waiting for a verdict, and in one piece: a longer text is cut.
void shim_post(int socket, enum wire_request_type type, uint64_t number, const char *text);
// Takes the replies to what was posted. Any other request does so too.
void shim_settle(int socket);
// For a worker whose forerunner may have died between a request and its reply. `attempt` counts from 1.
void shim_drop_stale_reply(int socket, uint64_t readable_address, unsigned attempt);

// Leaves a descriptor with the shim for a second reporter, which takes it with the other. That gives -1 for none.
void shim_bequeath(int socket, int descriptor);
int shim_inherit(int socket);

// For the first event.
struct target *shim_target_open(struct arena *arena, int socket, const struct wire_event *event);
// Points the target at a later one.
void shim_target_update(struct target *target, const struct wire_event *event);
void shim_target_read_mappings(struct target *target);
// Takes the command line and starting directory from the shim's record, wherever the target's memory comes from.
void target_read_process_record(struct target *target, uint64_t address);
