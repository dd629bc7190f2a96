// Passes that look for a cause outside the failing code. Large programs are full of harmless duplicates and
// differences, so each starts from what the failure has touched.
#pragma once

#include "core/stack/examination.h"

// An object that another unit lays out differently.
void examine_layouts(struct examination *examination);
// A function, a global or a library that is there twice.
void examine_duplicates(struct examination *examination);
void examine_unloaded_library(struct examination *examination);
// The flags that have asked for an instruction which the processor lacks.
void examine_target_flags(struct examination *examination);
// A thread or memory that could not be had, and the limit that was met.
void examine_shortage(struct examination *examination);
// What an interpreter, GLib or Qt was told to say as it ended the program.
void examine_fatal_message(struct examination *examination);
void examine_self_join(struct examination *examination);
// A child of fork that waits for threads which it does not have.
void examine_forked_wait(struct examination *examination);
