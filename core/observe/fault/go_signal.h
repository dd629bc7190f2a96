// Go's runtime ends a program with SIGABRT after a fault or an abort in C code, and not always in the same thread.
#pragma once

#include "core/stack/examination.h"

// Replaces the target's signal, its first thread and the examination's stack with those of the first failure.
void go_signal_find(struct examination *examination);
