#pragma once

#include "core/base/buffer.h"
#include "core/base/error.h"

#include <sys/types.h>

// Opens a regular file without ever blocking, as a FIFO in its place would. Returns -1 on failure.
int file_open(const char *path, struct error *error);
bool file_exists(const char *path);
// Appends a regular file of at most `limit` bytes.
MUST_CHECK bool file_read(const char *path, size_t limit, struct buffer *content, struct error *error);
MUST_CHECK bool descriptor_read(int descriptor, size_t limit, struct buffer *content);
MUST_CHECK bool descriptor_write(int descriptor, const char *bytes, size_t size);
// Closes it when the arena goes.
void descriptor_defer_close(struct arena *arena, int descriptor);
// One with no name, which is closed with the arena and never takes a standard stream's number. -1 on failure.
int temporary_file_open(struct arena *arena);

// A file that appears whole or not at all, with mode 0600, and is never written through a symbolic link.
struct draft_file {
    int folder, descriptor;
    const char *name;
    bool has_failed;
};

MUST_CHECK bool draft_file_create(struct arena *arena, int folder, struct draft_file *file);
void draft_file_write(struct draft_file *file, const struct buffer *content);
// Gives it its name, replacing any file that has it; or removes it, if a write failed.
MUST_CHECK bool draft_file_publish(struct draft_file *file, const char *name);
// All three at once.
MUST_CHECK bool file_write_whole(int folder, const char *name, const struct buffer *content);
// Makes the missing folders of `path`.
void folder_create(const char *path, mode_t mode);
// Eight hex digits, for names that must not collide.
const char *random_name(struct arena *arena);
