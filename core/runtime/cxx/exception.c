// The C++ exception that a thread is handling, by the Itanium ABI's layouts.
#include "core/runtime/cxx/exception.h"

#include "core/base/path.h"
#include "core/base/text.h"
#include "core/debuginfo/names.h"
#include "core/runtime/cxx/getter.h"
#include "core/runtime/runtime.h"
#include "core/runtime/shim/records.h"
#include "core/stack/report_frames.h"
#include "preload/wire/exceptions.h"

#include <errno.h>
#include <string.h>

enum {
    STATIC_TLS_REACH = 64 << 10,
    TLS_MODULES_MAX = 256,
    TLS_BLOCK_REACH = 256,
    THREAD_DESCRIPTOR_REACH = 2048,
    BASES_MAX = 16,
    TEXT_MAX = 4096,
    WHAT_SLOT = 2,
    UNWINDER_GOAL_OFFSET = 24, // the stack pointer of the handler's frame
};

// Returns the thrown object if `header` is the start of an exception that has been caught.
static uint64_t caught_object(struct target *target, uint64_t header)
{
    const struct mapping *mapping = header % 16 ? NULL : target_mapping(target, header);
    for (uint64_t size = CXX_GNU_HEADER_SIZE; mapping && mapping->writable && size <= CXX_LLVM_HEADER_SIZE;
         size += CXX_LLVM_HEADER_SIZE - CXX_GNU_HEADER_SIZE) {
        uint64_t unwind = header + size, class = target_word(target, unwind);
        if ((class & ~1ULL) == (size == CXX_GNU_HEADER_SIZE ? CXX_CLASS_GNU : CXX_CLASS_LLVM) &&
            (uint32_t)target_word(target, unwind - CXX_HANDLER_COUNT_BELOW))
            return class & 1 ? target_word(target, header + (size == CXX_GNU_HEADER_SIZE ? 0 : WORD_SIZE))
                             : unwind + CXX_OBJECT_ABOVE;
    }
    return 0;
}

static uint64_t caught_object_between(struct target *target, uint64_t start, uint64_t end)
{
    uint64_t object = 0, word;
    for (uint64_t at = start; at < end && !object && target_read(target, at, &word, sizeof word); at += WORD_SIZE)
        object = caught_object(target, word);
    return object;
}

static uint64_t thread_locals_search(struct target *target, uint64_t thread_pointer)
{
    uint64_t vector = target_word(target, thread_pointer + THREAD_VECTOR_OFFSET),
             modules = target_word(target, vector - 2 * WORD_SIZE);
    uint64_t static_start = THREAD_BLOCKS_LIE_BELOW ? thread_pointer - STATIC_TLS_REACH : thread_pointer;
    uint64_t lowest = thread_pointer, highest = thread_pointer, object = 0;
    for (uint64_t i = 1; i <= modules && i <= TLS_MODULES_MAX && !object; i++) {
        uint64_t block = target_word(target, vector + i * 2 * WORD_SIZE);
        if (block - static_start >= STATIC_TLS_REACH) // of a library that dlopen brought
            object = caught_object_between(target, block, block + TLS_BLOCK_REACH);
        else if (block < lowest)
            lowest = block & -(uint64_t)WORD_SIZE;
        else if (block >= thread_pointer && block + TLS_BLOCK_REACH > highest)
            highest = block + TLS_BLOCK_REACH;
    }
    return object ? object : caught_object_between(target, lowest, highest);
}

// libc++abi keeps it behind a pthread key. The first keys' values lie in the thread's descriptor, each after a serial.
static uint64_t thread_keys_search(struct target *target, uint64_t thread_pointer)
{
    uint64_t object = 0,
             descriptor = THREAD_BLOCKS_LIE_BELOW ? thread_pointer : thread_pointer - THREAD_DESCRIPTOR_REACH;
    for (uint64_t at = descriptor; at < descriptor + THREAD_DESCRIPTOR_REACH && !object; at += WORD_SIZE) {
        uint64_t serial = target_word(target, at), data = target_word(target, at + WORD_SIZE);
        if (serial % 2 && serial < PAGE_BYTES && target_mapping(target, data))
            object = caught_object(target, target_word(target, data));
    }
    return object;
}

// The runtime's pointer to it belongs to the thread, and is found by its content: so a static or stripped runtime
// works too.
static uint64_t exception_find(struct target *target, uint64_t thread_pointer)
{
    uint64_t object = thread_locals_search(target, thread_pointer);
    return object ? object : thread_keys_search(target, thread_pointer);
}

static const char *type_symbol(struct examination *examination, uint64_t type)
{
    return target_string(examination->target, examination->arena, target_word(examination->target, type + WORD_SIZE),
                         TEXT_MAX);
}

// Where std::exception lies in an object of this type, or 0.
static uint64_t std_exception_in(struct examination *examination, uint64_t type, uint64_t object, int *budget)
{
    struct target *target = examination->target;
    if (--*budget < 0)
        return 0;
    if (text_equal(type_symbol(examination, type), "St9exception"))
        return object;
    const char *sort = type_symbol(examination, target_word(target, target_word(target, type) - WORD_SIZE));
    if (text_contains(sort, "__si_class_type_info"))
        return std_exception_in(examination, target_word(target, type + 2 * WORD_SIZE), object, budget);
    uint64_t count = text_contains(sort, "__vmi_class_type_info") ? target_word(target, type + 2 * WORD_SIZE) >> 32 : 0;
    uint64_t found = 0;
    for (uint64_t i = 0; i < count && i < BASES_MAX && !found; i++) {
        uint64_t entry = type + (3 + 2 * i) * WORD_SIZE, flags = target_word(target, entry + WORD_SIZE);
        uint64_t offset = (uint64_t)((int64_t)flags >> 8);
        if (flags & 1) // a virtual base: the offset is in the object's vtable
            offset = target_word(target, target_word(target, object) + offset);
        found = std_exception_in(examination, target_word(target, entry), object + offset, budget);
    }
    return found;
}

// The lowest bit of libc++'s string says that its characters are elsewhere.
static uint64_t llvm_string_characters(struct target *target, uint64_t string)
{
    return target_word(target, string) & 1 ? target_word(target, string + 2 * WORD_SIZE) : string + 1;
}

static const char *exception_text(struct examination *examination, uint64_t type, uint64_t object)
{
    struct target *target = examination->target;
    uint64_t base = std_exception_in(examination, type, object, &(int){BASES_MAX * 4}), text = 0;
    if (base)
        text =
            getter_emulate(examination, target_word(target, target_word(target, base) + WHAT_SLOT * WORD_SIZE), base);
    else if (text_starts(type_symbol(examination, type), "NSt3__112basic_stringIc"))
        text = llvm_string_characters(target, object);
    else if (text_equal(examination->report->exception_type, "std::string") ||
             text_equal(type_symbol(examination, type), "PKc"))
        text = target_word(target, object);
    return target_string(target, examination->arena, text, TEXT_MAX);
}

uint64_t cxx_exception_type(struct target *target, uint64_t object)
{
    return target_word(target, object - CXX_OBJECT_ABOVE - CXX_TYPE_BELOW);
}

const char *cxx_type_name(struct examination *examination, uint64_t type)
{
    const char *symbol = type_symbol(examination, type);
    return symbol ? name_from_type_symbol(examination->arena, symbol) : NULL;
}

void cxx_exception_describe(struct examination *examination, uint64_t object, uint64_t type)
{
    struct report *report = examination->report;
    report->exception_type = cxx_type_name(examination, type);
    const char *text = examination->target->is_private ? NULL : exception_text(examination, type, object);
    report->seen.exception = (struct seen_exception){report->witness, report->exception_type, .text = text};
    // Its code follows the vtable pointer and the text, in both libraries.
    if (text_equal(report->exception_type, "std::system_error"))
        report->seen.exception.error_number = (int)target_word(examination->target, object + 2 * WORD_SIZE);
}

void cxx_throw_site_find(struct examination *examination, uint64_t object, uint64_t type)
{
    struct recorded_throws throws = records_throws(examination);
    FOR_EACH (entry, &throws) {
        if (entry->thrown.object == object) {
            records_add_origin(examination, ROLE_THROWN, entry->thrown.type == type ? entry->stack : 0);
            return;
        }
    }
}

// A program that calls std::terminate from a catch block has caught its exception.
static bool runtime_is_terminating(const struct frames *frames)
{
    const struct frame *terminate = frames_find(frames, frames->count, "std::terminate");
    if (frames_find(frames, frames->count,
                    "__cxa_throw __cxa_rethrow __gxx_personality_v0 __cxa_call_terminate __clang_call_terminate"))
        return true;
    if (!terminate || terminate == frames->items + frames->count - 1)
        return false;
    const struct frame *caller = terminate + 1;
    return text_equal(caller->function, "std::rethrow_exception") ||
           (caller->module && !text_equal(caller->function, "__cxa_pure_virtual") && !caller->file &&
            (text_starts(path_name(caller->module), "libstdc++") || text_starts(path_name(caller->module), "libc++")));
}

// One that is on its way to a handler in this thread's stack. libstdc++ leaves the count of handlers above zero once
// it has been caught, even when it frees the exception.
static uint64_t unwinding_object(struct examination *examination)
{
    struct target *target = examination->target;
    const struct stack_frames *frames = &examination->stack.frames;
    struct recorded_throws throws = records_throws(examination);
    FOR_EACH (entry, &throws) {
        uint64_t object = entry->thrown.object, unwind = object - CXX_OBJECT_ABOVE;
        bool is_uncaught = target_word(target, unwind) == CXX_CLASS_GNU &&
                           !(uint32_t)target_word(target, unwind - CXX_HANDLER_COUNT_BELOW) &&
                           cxx_exception_type(target, object) == entry->thrown.type;
        uint64_t goal = is_uncaught ? target_word(target, unwind + UNWINDER_GOAL_OFFSET) : 0;
        FOR_EACH (frame, frames)
            if (goal && goal >= frame->registers.values[REGISTER_SP] && goal < frame->frame_address)
                return object;
    }
    return 0;
}

static void exception_read(struct examination *examination)
{
    struct report *report = examination->report;
    struct target *target = examination->target;
    uint64_t object = exception_find(target, target->threads.items[0].thread_pointer);
    const struct frames *frames = report_frames(report);
    bool is_unwinding = !object && frames_find(frames, frames->count, "std::terminate");
    object = is_unwinding ? unwinding_object(examination) : object;
    uint64_t type = object ? cxx_exception_type(target, object) : 0;
    if (!type_symbol(examination, type))
        return;
    cxx_exception_describe(examination, object, type);
    struct seen_exception *seen = &report->seen.exception;
    seen->is_unwinding = is_unwinding;
    // A join that has thrown leaves its thread joinable, so the destructor only finishes what that began.
    seen->is_failure = is_unwinding ? seen->error_number == EDEADLK : runtime_is_terminating(frames);
    cxx_throw_site_find(examination, object, type);
}

// The runtime may be linked in and stripped. What shows that it may have something to say is how the process ends.
static bool detect(struct examination *examination)
{
    return examination->report->seen.signal.number == SIGABRT;
}

const struct runtime cxx_runtime = {.detect = detect, .read_failure = exception_read};
