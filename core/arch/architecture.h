// What the reporter knows of the processor. Each folder beside this file fills the table for one.
#pragma once

#include "core/arch/instruction.h"

#include <signal.h>

enum page_fault { PAGE_FAULT_UNKNOWN, PAGE_FAULT_READ, PAGE_FAULT_WRITE, PAGE_FAULT_FETCH };

enum watch_sort { WATCH_STORES, WATCH_ACCESSES, WATCH_EXECUTION };

// For data, the size is a power of two up to a word, and the address a multiple of it.
struct watchpoint {
    enum watch_sort sort;
    uint64_t address; // 0 leaves it unused
    unsigned size;
};

enum { WATCHPOINT_COUNT = 4 };

// What /proc says of a thread that sleeps in a system call.
struct waiting_call {
    int64_t number; // -1 if it does not
    uint64_t arguments[6], stack_pointer, counter;
};

// Some of a thread's registers, as ptrace and a core's notes have them. NT_PRSTATUS is only the registers.
struct register_set {
    uint32_t type;
    size_t size;
    const void *bytes;
};

enum { REGISTER_SETS_MAX = 5, REGISTER_SET_BYTES_MAX = 16 << 10 };

// A thread's state in a signal frame.
struct signal_context {
    uint64_t words[MCONTEXT_WORDS], thread_pointer;
    // With SIGNAL_FRAME_POINTS_AT_FLOAT_STATE: as much as can be read there.
    const uint8_t *float_state;
    size_t float_state_size;
};

struct architecture {
    const char *name;
    unsigned elf_machine;
    const char *library_folder;
    int argument_registers[ARGUMENT_REGISTER_COUNT]; // for integers and pointers, in order
    // The member of a va_list that leads to where those are saved, and how far past the first one it points.
    const char *variadic_area_member;
    uint64_t variadic_area_offset;
    // Whether the loader fills the slot of a relocation of this type with a symbol's address.
    bool (*relocation_is_import)(uint64_t type);
    // Whether memory can be mapped there at all.
    bool (*address_is_valid)(uint64_t address);
    // Without the signature of pointer authentication.
    uint64_t (*return_address_strip)(uint64_t address);
    // Where a thread has the thread-local variables of the main program.
    uint64_t (*program_thread_block)(uint64_t thread_pointer, uint64_t size, uint64_t alignment);
    // The 16 bytes of a `long double`, or with `is_quadruple` of an IEEE binary128.
    long double (*wide_float_read)(const uint8_t *bytes, bool is_quadruple);

    // From a signal frame's registers.
    struct registers (*registers_from_mcontext)(const uint64_t words[MCONTEXT_WORDS]);
    enum page_fault (*mcontext_page_fault)(const uint64_t words[MCONTEXT_WORDS]);
    // The thread's last trap, as the signal that it gives. The kernel repeats it in every later signal frame, whatever
    // that is for. si_signo is 0 for a trap that the frame says too little about.
    siginfo_t (*mcontext_last_trap)(const uint64_t words[MCONTEXT_WORDS]);

    // As ptrace and core files give them. With STOPS_REWIND_SYSTEM_CALLS, the number counts only at a call's
    // instruction.
    struct registers (*registers_from_user_regs)(const uint64_t words[USER_REGS_WORDS], uint64_t *thread_pointer,
                                                 int64_t *system_call);
    // Fills `vectors` from a core's note, if it is one that has them.
    bool (*note_vectors_read)(uint32_t type, const uint8_t *note, size_t size,
                              uint8_t vectors[VECTOR_REGISTER_COUNT * VECTOR_REGISTER_SIZE]);
    unsigned scalable_vectors_note; // one beside NT_FPREGSET that may, or 0
    // The register set that has the thread pointer, if those do not.
    unsigned thread_pointer_note;
    // Those that a debugger needs of a thread, NT_PRSTATUS first. A 0 ends them early, here and in `sets`.
    uint32_t register_set_types[REGISTER_SETS_MAX];
    void (*context_register_sets)(struct arena *arena, const struct signal_context *context,
                                  struct register_set sets[REGISTER_SETS_MAX]);
    // A ptrace stop makes epoll_wait and a few other calls fail with EINTR. Edits the registers so that the kernel
    // restarts the call instead, and returns whether it has.
    bool (*user_regs_restart_call)(uint64_t words[USER_REGS_WORDS], const struct waiting_call *before_stop);

    // The call that a stopped thread is just returning from. Its number is -1 if there is none. Both are NULL
    // where the result takes the place of an argument.
    struct waiting_call (*user_regs_finished_call)(const uint64_t words[USER_REGS_WORDS], int64_t *result);
    // For such a thread: has it make this call at the same instruction; or, with NULL, return `result` from the first.
    void (*user_regs_redo_call)(uint64_t words[USER_REGS_WORDS], const struct waiting_call *call, int64_t result);

    // For a thread that ptrace has stopped. Fails with errno set.
    bool (*watchpoints_set)(int tid, const struct watchpoint points[WATCHPOINT_COUNT]);
    // A bit for each of those that are set and has caused the thread's present SIGTRAP. With WATCHPOINTS_TRAP_FIRST
    // there may be more, which trap when these are taken away.
    unsigned (*watchpoints_hit)(int tid, const struct watchpoint points[WATCHPOINT_COUNT]);

    // `code` starts at the machine instruction, and `address` picks one of its parts.
    bool (*instruction_decode)(const uint8_t *code, size_t size, uint64_t address, struct instruction *instruction);
    // As an assembler has it, or NULL if it is none.
    const char *(*instruction_name)(struct arena *arena, const uint8_t *code, size_t size);
    // The extension of the instruction set that it belongs to, such as "AVX2". NULL if that is not known; the
    // function may be NULL too.
    const char *(*instruction_extension)(const uint8_t *code, size_t size);
    // Whether -march with this name lets a compiler use that extension. NULL where that function is.
    bool (*model_has_extension)(const char *model, const char *extension);
    // Whether some call can end where `code` does.
    bool (*code_ends_with_call)(const uint8_t code[CALL_SIZE_MAX]);
    // The call that ends there, if it is direct or goes through a slot at a fixed address.
    bool (*fixed_call_decode)(const uint8_t code[CALL_SIZE_MAX], uint64_t return_address, struct instruction *call);
    // Whether these bytes are the trampoline that a signal handler returns to.
    bool (*code_is_signal_return)(const uint8_t code[SIGNAL_RETURN_SIZE]);
};

// The one that this program was built for.
extern const struct architecture architecture;

// NULL if unknown.
const char *system_call_name(int64_t number);
// Of any processor that has a name here, by its number in ELF files. Else NULL.
const char *processor_name(unsigned elf_machine);
// Whether this machine can run a function that is marked WIDE_VECTORS.
bool wide_vectors_are_usable(void);
