// What the shim and the reporter say to each other over their socket pair. One datagram is one record.
#pragma once

#include "preload/arch/registers.h"

#include <stdint.h>

#define WIRE_MAGIC 0x454e494c544c5546 // "FULTLINE"
#define WIRE_VERSION 1
#define WIRE_REPORTER_COMMAND "serve-shim"
// From the shim's folder. Only the binary archive has the second, which is linked statically and starts sooner.
#define WIRE_REPORTER_PATH "../bin/faultline"
#define WIRE_QUICK_REPORTER_PATH "faultline-reporter"

enum {
    WIRE_READ_MAX = 64 << 10,
    WIRE_TEXT_MAX = 32 << 10,
    WIRE_SIGINFO_SIZE = 128,
    WIRE_DEFAULT_DEADLINE_MS = 10000,
};

enum wire_event_type {
    WIRE_EVENT_CRASH = 1, // subject: the mcontext_t
    WIRE_EVENT_ERROR,     // subject: a wire_error
    WIRE_EVENT_RECOUNT, // subject: the answer to an earlier error; number: how often it happened. With no subject, how
                        // many exceptions had no report
    WIRE_EVENT_SANITIZER,    // subject: the sanitizer's text; number: its size
    WIRE_EVENT_EXPAND,       // subject: a tagged message
    WIRE_EVENT_SUMMARY,      // subject: a wire_origin; number: how many frames
    WIRE_EVENT_EXPORT,       // subject: an absolute path
    WIRE_EVENT_HANDLER_EXIT, // a signal handler is about to end the process or its thread; number: the status
    WIRE_EVENT_HANDLER_JUMP, // or to leave by longjmp
};

enum { WIRE_NO_STATUS = 256 };

// The answer to those two, if the handler is one that ends a program or a test at a fault.
#define WIRE_IS_CRASH "1"

enum wire_event_flag {
    WIRE_TERMINAL = 1,   // standard error is a terminal
    WIRE_UNDUMPABLE = 2, // the process asked that its memory stay private
    WIRE_SECURE = 4,     // secure-execution mode
    WIRE_HAS_VECTORS = 8,
    WIRE_EMULATED = 16,      // by qemu-user
    WIRE_MAY_DUMP_CORE = 32, // by its limits
    WIRE_BRINGS_FILES = 64,  // replies follow unasked, as to a WIRE_OPEN of each of WIRE_FIRST_FILES
    WIRE_IS_RETRY = 128,     // see WIRE_WATCH. number: the milliseconds that are left
};

// Of the process's folder in /proc. The shim opens them while the reporter is still being loaded.
#define WIRE_FIRST_FILES                                                                                               \
    {                                                                                                                  \
        "mem", "maps", "environ", "exe"                                                                                \
    }
enum { WIRE_FILE_MEMORY, WIRE_FILE_MAPS, WIRE_FILE_ENVIRONMENT, WIRE_FILE_PROGRAM, WIRE_FIRST_FILE_COUNT };

// The shim opens every exchange with this.
struct wire_event {
    uint64_t magic;
    uint32_t version, type, flags;
    int32_t pid, tid;
    char thread_name[16];
    int32_t parent;        // only under `faultline run`
    uint64_t process;      // a wire_process
    uint64_t held_threads; // the first wire_held_thread
    uint64_t thread_pointer;
    uint64_t subject, number;
    uint64_t modules_loaded;                 // how many there are; only for questions to a lingering reporter
    uint64_t registers[WIRE_REGISTER_COUNT]; // as in mcontext_t
    uint8_t siginfo[WIRE_SIGINFO_SIZE];
    uint8_t vectors[WIRE_VECTORS_SIZE]; // the vector registers, with WIRE_HAS_VECTORS
};

// Another thread, waiting in a signal handler for the crash to be reported.
struct wire_held_thread {
    uint64_t next;
    uint64_t thread_pointer;
    uint64_t registers; // address of its saved registers
    int32_t tid;
    char name[20];
};

// Each request gets one wire_reply, except DONE.
enum wire_request_type {
    WIRE_READ = 1,     // number: an address; size. The bytes follow the reply.
    WIRE_OPEN,         // text: a path. The reply carries a descriptor.
    WIRE_OPEN_INODE,   // number: the inode of a file that the program still has open
    WIRE_SET_DEADLINE, // number: milliseconds from now
    WIRE_DRAFT,        // text: what to print should the reporter not finish
    WIRE_PRINT,        // text: for standard error
    WIRE_ANSWER,       // text: for the caller in the program
    WIRE_DONE,         // number: nonzero if the reporter failed
    WIRE_DELIVERED,    // the event has succeeded, whatever becomes of the reporter from here on
    // For a crash. number: milliseconds, after which, or if the reporter dies before, a second is started. 0 undoes it.
    WIRE_WATCH,
    WIRE_BEQUEATH, // carries a descriptor for that one
    WIRE_INHERIT,  // the reply carries it
};

struct wire_request {
    uint32_t type, size;
    uint64_t number;
};

struct wire_reply {
    uint64_t succeeded;
};
