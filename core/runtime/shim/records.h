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
// The address of the wire_script_stack that it ends in, or 0.
uint64_t records_script_stack(struct target *target, uint64_t stack);
// Adds an origin with that stack, unless it is empty.
struct origin *records_add_origin(struct examination *examination, enum role role, uint64_t stack);
// Fills the frames, scope, contexts and filters of `origin` from the wire_origin at `address`.
void records_origin(struct examination *examination, uint64_t address, struct origin *origin);
// The paths that the whole process and the first thread exclude.
void examine_exclusions(struct examination *examination);
// Where the thread was created, the origin pushed on it, and the exclusions in force.
void examine_origins(struct examination *examination);

struct recorded_throw {
    struct wire_throw thrown;
    uint64_t stack; // the address of its own
};

struct recorded_throws VECTOR_OF(struct recorded_throw);

// The latest first.
struct recorded_throws records_throws(struct examination *examination);

struct named_object {
    uint64_t origin, newer;
    const char *type, *name;
    struct strings inputs;
};

bool records_object(struct target *target, struct arena *arena, uint64_t address, struct named_object *object);
// Adds origins for the objects that tags in `message` name, and for their inputs.
void examine_tagged_objects(struct examination *examination, const char *message);
