// What keeps a compiler from seeing through a crash case.
#pragma once

#define OPAQUE __attribute__((noinline))

static volatile long sink, zero;
static void *volatile nothing;
