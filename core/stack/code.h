// A target's machine code, and the calls in it.
#pragma once

#include "core/arch/instruction.h"
#include "core/stack/step.h"

bool code_instruction_at(struct space *space, uint64_t address, struct instruction *instruction);
// Of an instruction's first part. NULL if it has none.
const char *code_instruction_name(struct arena *arena, struct space *space, const struct instruction *instruction);
// Whether the address lies in one of Faultline's libraries.
bool code_is_ours(struct space *space, uint64_t address);
// The function, or the part of it, that holds `address`. Empty if its extent is unknown.
struct instructions code_function_at(struct arena *arena, struct stepper *stepper, uint64_t address);

// Where a direct or table call or jump leads, through any linker stub.
struct destination {
    const char *symbol;
    uint64_t address; // 0 if the loader has not bound it yet
};

struct destination code_destination(struct space *space, const struct instruction *transfer);
// The same by a file alone, and with its own addresses. An import has none.
struct destination module_destination(struct module *module, const struct instruction *transfer);
struct destination code_callee(struct space *space, uint64_t return_address);
// The address in a direct call, which may be a stub's, or 0. It needs no symbols.
uint64_t code_direct_callee(struct space *space, uint64_t return_address);
// Whether the code there looks like a linker's stub, which may lead into another module.
bool code_may_be_stub(struct space *space, uint64_t address);
