// What the shim recorded for faultline.h. All of it may have been overwritten, so every walk is bounded.
#pragma once

#include "core/stack/examination.h"
#include "preload/wire/records.h"

// Zeros if the shim is not in the target.
struct wire_process records_process(struct target *target);
struct wire_thread records_thread_at(struct target *target, uint64_t thread_pointer);
struct wire_thread records_thread(struct target *target);
// From the address of a wire_stack.
struct frames records_frames(struct examination *examination, uint64_t stack);
// Adds an origin with that stack, unless it is empty.
struct origin *records_add_origin(struct examination *examination, enum role role, uint64_t stack);
// Fills the frames, scope, contexts and filters of `origin` from the wire_origin at `address`.
void records_origin(struct examination *examination, uint64_t address, struct origin *origin);
// The paths that the whole process and the first thread exclude.
void examine_exclusions(struct examination *examination);
// Where the thread was created, the origin pushed on it, and the exclusions in force.
void examine_origins(struct examination *examination);

struct named_object {
    uint64_t origin, newer;
    const char *type, *name;
    struct strings inputs;
};

bool records_object(struct target *target, struct arena *arena, uint64_t address, struct named_object *object);
// Adds origins for the objects that tags in `message` name, and for their inputs.
void examine_tagged_objects(struct examination *examination, const char *message);
