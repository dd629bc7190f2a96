// The entries of the table that have files of their own.
#pragma once

#include "core/arch/architecture.h"

struct registers x86_64_registers_from_mcontext(const uint64_t words[MCONTEXT_WORDS]);
enum page_fault x86_64_mcontext_page_fault(const uint64_t words[MCONTEXT_WORDS]);
siginfo_t x86_64_mcontext_last_trap(const uint64_t words[MCONTEXT_WORDS]);
struct registers x86_64_registers_from_user_regs(const uint64_t words[USER_REGS_WORDS], uint64_t *thread_pointer,
                                                 int64_t *system_call);
void x86_64_context_register_sets(struct arena *arena, const struct signal_context *context,
                                  struct register_set sets[REGISTER_SETS_MAX]);
bool x86_64_user_regs_restart_call(uint64_t words[USER_REGS_WORDS], const struct waiting_call *before_stop);
struct waiting_call x86_64_user_regs_finished_call(const uint64_t words[USER_REGS_WORDS], int64_t *result);
void x86_64_user_regs_redo_call(uint64_t words[USER_REGS_WORDS], const struct waiting_call *call, int64_t result);

bool x86_64_instruction_decode(const uint8_t *code, size_t size, uint64_t address, struct instruction *instruction);
bool x86_64_avx512_decode(const uint8_t *bytes, size_t size, uint64_t address, struct instruction *instruction);
const char *x86_64_instruction_name(struct arena *arena, const uint8_t *code, size_t size);
const char *x86_64_instruction_extension(const uint8_t *code, size_t size);
bool x86_64_model_has_extension(const char *model, const char *extension);
bool x86_64_code_ends_with_call(const uint8_t code[CALL_SIZE_MAX]);
bool x86_64_fixed_call_decode(const uint8_t code[CALL_SIZE_MAX], uint64_t return_address, struct instruction *call);
bool x86_64_watchpoints_set(int tid, const struct watchpoint points[WATCHPOINT_COUNT]);
unsigned x86_64_watchpoints_hit(int tid, const struct watchpoint points[WATCHPOINT_COUNT]);
