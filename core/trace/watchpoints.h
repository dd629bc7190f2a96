// Hardware watchpoints in a traced thread.
#pragma once

#include "core/trace/tracer.h"

bool watchpoint_fits(uint64_t address, int size);
// Tries one on a child of our own, since some machines accept one that never fires.
enum trace_result watchpoint_probe(void);
// For this process's later children. Sets errno on failure.
MUST_CHECK bool randomisation_turn_off(void);
// Whether this machine is sure to refuse a run under a watchpoint.
bool watching_is_ruled_out(void);

// The rest are for a stopped thread.
MUST_CHECK bool watchpoints_arm(const struct task *task);

enum stop_outcome { STOP_IS_PROGRAMS, STOP_IS_OURS, STOP_LOSES_WATCH, STOP_AT_EXCLUSIVE_ACCESS };

enum stop_outcome watchpoints_see_signal(struct task *task, int signal, unsigned *hits);
MUST_CHECK bool traced_instruction_read(int tid, uint64_t address, struct instruction *instruction);

#define RANDOMISATION_REMEDY "under Docker, add --security-opt seccomp=unconfined"
