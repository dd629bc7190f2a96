// How a value was made: the backward slice from a register or a slot of the frame. Equal pointers are equal values.
// In a loop, a term stands for the latest run of its instruction.
#pragma once

#include "core/flow/graph/activation.h"

// A register, or bytes of the frame.
struct cell {
    int register_number; // REGISTER_NONE for a slot
    uint64_t address;
    unsigned size;
};

enum term_sort {
    TERM_UNKNOWN,
    TERM_CONSTANT, // also an address in the frame
    TERM_ENTRY,    // what the caller left in the cell
    TERM_UNSET,    // a slot that nothing has written
    TERM_COPY,     // of the low `size` bytes of parts[0]; every store to a slot is one
    TERM_SUM,      // number + parts[0] * scales[0] + parts[1] * scales[1], cut to `size`
    TERM_LOAD,     // of `size` bytes at parts[0]
    TERM_RESULT,   // of the call at the node
    TERM_JOIN,     // whatever the cell holds on the way that led to the node
    TERM_SELECT,   // parts[1] if the instruction's condition held, else parts[0]
};

struct term {
    enum term_sort sort;
    size_t node;
    struct cell cell; // where it was put
    unsigned size;
    bool is_signed; // a copy extends its sign, to the cell's size
    uint64_t number;
    struct term *parts[2];
    uint64_t scales[2];
    struct term *extension;   // the last that an operand made of it, so that the next one gets the same
    struct term *sole_source; // of a join
    bool has_sought_sole_source;
};

struct cell cell_of_register(int number);
struct cell cell_of_slot(uint64_t address, unsigned size);
bool cell_is_slot(struct cell cell);

// What the cell holds before a node runs, or after.
struct term *term_before(struct activation *activation, size_t node, struct cell cell);
struct term *term_after(struct activation *activation, size_t node, struct cell cell);
// The instruction that last wrote the cell, on every way to the node. NO_NODE if there is no single one.
size_t cell_writer(struct activation *activation, size_t node, struct cell cell);
// Where the call at a node leads.
const struct destination *callee_at(struct activation *activation, size_t node);
// For a load from the frame: what had been put there. Else NULL.
struct term *term_stored(struct activation *activation, const struct term *load);

// Behind copies and slots, of which only `size` bytes may have come through.
struct term_source {
    struct term *term;
    unsigned size;
};

struct term_source term_source(struct activation *activation, struct term *term);
// The same, as far as the whole word has come through.
struct term *term_whole_source(struct activation *activation, struct term *term);
// Whether their low `size` bytes are provably equal.
bool terms_agree(struct activation *activation, struct term *left, struct term *right, unsigned size);
