// What a printer works with. Trouble is remembered in the verdict, so a printer reads on and checks once.
#pragma once

#include "core/value/layout.h"
#include "core/value/library_names.h"
#include "core/value/printer.h"

// Linked containers are checked this far, beyond what is shown.
enum { CHECKED_NODES_MAX = 64 };

struct reading {
    struct arena *arena;
    struct target *target;
    const struct value *value;
    bool is_llvm; // libc++ rather than libstdc++
    size_t limit;
    struct contents *contents;
};

struct printer {
    const char *names; // the classes that it matches; see type_is_standard
    const char *label; // NULL takes the class's own name
    enum shape shape;
    void (*children)(struct reading *reading);
};

// Each ends in one without names.
extern const struct printer text_printers[], array_printers[], list_printers[], tree_printers[], holder_printers[];

bool reading_is_sound(const struct reading *reading);
// The verdict is the worse of this and any before.
void reading_judge(struct reading *reading, enum verdict verdict);
// Judges it corrupt unless the condition holds. Returns whether all is still sound.
bool reading_expect(struct reading *reading, bool condition);

// One of the space-separated members, at any depth. Its names differ between the libraries and their versions.
struct member reading_member(struct reading *reading, const char *names);
uint64_t reading_word_at(struct reading *reading, uint64_t offset);
// The word that a member starts with.
uint64_t reading_word(struct reading *reading, const char *names);
// A member that is a number of any size.
uint64_t reading_number(struct reading *reading, const char *names);
// Memory that the object leads to. If it is not even mapped, the object is corrupt.
MUST_CHECK bool reading_fetch(struct reading *reading, uint64_t address, void *buffer, size_t size);
// A word of it.
uint64_t reading_link(struct reading *reading, uint64_t address);
// A template argument, whose size is known.
const struct type *reading_element_type(struct reading *reading, size_t index);
// What an iterator leads to, given its template argument.
const struct type *reading_node_element(struct reading *reading, const struct type *argument);
// Where an element lies in a node whose links take `header_size` bytes.
uint64_t reading_node_offset(struct reading *reading, const struct type *element, uint64_t header_size);

// Unless the limit has been reached.
void reading_add(struct reading *reading, struct value child);
// `count` elements side by side.
void reading_add_array(struct reading *reading, const struct type *element, uint64_t first, uint64_t count);

// The element of a set, or the key and value of a map.
struct entry_layout {
    const struct type *key, *mapped;
    uint64_t key_offset, mapped_offset; // in a node
};

struct entry_layout reading_entry_layout(struct reading *reading, uint64_t header_size);
void reading_add_entry(struct reading *reading, const struct entry_layout *layout, uint64_t node);
