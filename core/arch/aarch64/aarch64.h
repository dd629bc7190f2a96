// The entries of the table that have files of their own.
#pragma once

#include "core/arch/architecture.h"

struct registers aarch64_registers_from_mcontext(const uint64_t words[MCONTEXT_WORDS]);
enum page_fault aarch64_mcontext_page_fault(const uint64_t words[MCONTEXT_WORDS]);
siginfo_t aarch64_mcontext_last_trap(const uint64_t words[MCONTEXT_WORDS]);
struct registers aarch64_registers_from_user_regs(const uint64_t words[USER_REGS_WORDS], uint64_t *thread_pointer,
                                                  int64_t *system_call);
void aarch64_context_register_sets(struct arena *arena, const struct signal_context *context,
                                   struct register_set sets[REGISTER_SETS_MAX]);
bool aarch64_user_regs_restart_call(uint64_t words[USER_REGS_WORDS], const struct waiting_call *before_stop);

bool aarch64_instruction_decode(const uint8_t *code, size_t size, uint64_t address, struct instruction *instruction);
const char *aarch64_instruction_name(struct arena *arena, const uint8_t *code, size_t size);
bool aarch64_code_ends_with_call(const uint8_t code[CALL_SIZE_MAX]);
bool aarch64_fixed_call_decode(const uint8_t code[CALL_SIZE_MAX], uint64_t return_address, struct instruction *call);
bool aarch64_watchpoints_set(int tid, const struct watchpoint points[WATCHPOINT_COUNT]);
unsigned aarch64_watchpoints_hit(int tid, const struct watchpoint points[WATCHPOINT_COUNT]);
