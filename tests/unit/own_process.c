#include "tests/unit/own_process.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/target/proc.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool own_read(struct target *target, uint64_t address, void *buffer, size_t size)
{
    return pread((int)(intptr_t)target->state, buffer, size, (off_t)address) == (ssize_t)size;
}

static int own_open(struct target *target, const struct mapping *mapping)
{
    (void)target;
    return file_open(mapping->path, &(struct error){0});
}

struct space *own_space(void)
{
    static const struct target_backend backend = {.read = own_read, .open = own_open};
    static const struct debug_search nowhere;
    int memory = open("/proc/self/mem", O_RDONLY);
    descriptor_defer_close(test_arena(), memory);
    struct target *target = target_create(test_arena(), &backend, (void *)(intptr_t)memory);
    target->executable = path_real(test_arena(), "/proc/self/exe");
    target_set_mappings(target, proc_read(test_arena(), "/proc/self/maps").text);
    return space_create(target, &nowhere);
}

struct stack own_stack(struct space *space, const ucontext_t *context)
{
    uint64_t words[MCONTEXT_WORDS];
    memcpy(words, &context->uc_mcontext, sizeof words);
    struct registers registers = architecture.registers_from_mcontext(words);
    return stack_unwind(test_arena(), stepper_create(space), &registers, false);
}
