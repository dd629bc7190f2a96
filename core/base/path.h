#pragma once

#include "core/base/arena.h"

#include <stdbool.h>

// Resolves "." and ".." by the text alone.
char *path_normalise(struct arena *arena, const char *path);
// `path` itself if it is absolute or there is no folder. Normalised.
char *path_join(struct arena *arena, const char *folder, const char *path);
// With symbolic links resolved, or NULL if there is no such file.
char *path_real(struct arena *arena, const char *path);
char *path_folder(struct arena *arena, const char *path);
const char *path_name(const char *path);
// Before 2.34, glibc's libc.so.6 is a link to a file such as libc-2.31.so.
bool path_is_libc(const char *path);
bool path_is_loader(const char *path);
// One of the libraries that Faultline preloads.
bool path_is_shim(const char *path);
// The program or library of one whose scripts Faultline does not read: perl5.36.0, libruby-3.1.so.3.1, node.
bool path_is_interpreter(const char *path);
// What is left of `path` below `folder`, by whole components: "" for the folder itself, NULL if it lies elsewhere.
const char *path_below(const char *folder, const char *path);
// Below `folder` if it lies there, else whole.
const char *path_relative(const char *folder, const char *path);
// NULL if it is gone.
char *path_current_directory(struct arena *arena);
// A file of this Faultline tree, such as "lib/libfaultline.so".
char *path_installed(struct arena *arena, const char *relative);
