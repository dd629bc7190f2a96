// What Faultline knows of the libraries that a program runs on. Each has a folder or file beside this one.
#pragma once

#include "core/report/interpreter.h"
#include "core/stack/examination.h"

// Any but `detect` may be NULL. They run once the stack of the thread in question is in the report.
struct runtime {
    bool (*detect)(struct examination *examination);
    // What it has recorded about why the process is ending.
    void (*read_failure)(struct examination *examination);
    // What each thread waits for.
    void (*read_waits)(struct examination *examination);
    // Which test is running, and whether that means to die.
    void (*read_test)(struct examination *examination);
};

extern const struct runtime glibc_runtime, cxx_runtime, googletest_runtime, catch2_runtime, criterion_runtime,
    doctest_runtime, boost_test_runtime, pytest_runtime;

extern const struct interpreter cpython;

// Finds the interpreter. One of an unknown version gets a note.
void examine_interpreter(struct examination *examination);
void examine_lock_misuse(struct examination *examination);
// Each asks every runtime that the target has.
void examine_failure(struct examination *examination);
void examine_waits(struct examination *examination);
void examine_test(struct examination *examination);
