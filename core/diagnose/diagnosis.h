// The parts of analyze_diagnosis, one for each family of causes.
#pragma once

#include "core/report/report.h"

void diagnose_memory_fault(struct report *report);
void diagnose_abort(struct report *report);
void diagnose_error(struct report *report);
void diagnose_hang(struct report *report);

__attribute__((format(printf, 4, 5))) void report_conclude(struct report *report, enum kind kind, const char *title,
                                                           const char *summary, ...);
// What the culprit called, if the fault lies below it: "vector::at", "strlen". Else NULL.
const char *report_callee(const struct report *report);
// Whether the thread was inside malloc, free or their kin.
bool report_is_in_allocator(const struct report *report);
// Adds what the heap history knows.
void report_detail_block(struct report *report);

// These refine a diagnosis, and keep its kind.
void diagnose_bad_value(struct report *report);
void diagnose_dangling(struct report *report);
void diagnose_stage(struct report *report);
