// System calls made directly. They leave errno alone, are no cancellation points, and no other preload sees them.
#pragma once

#include "preload/arch/processor.h"

#include <sys/syscall.h>

#define EXPORT __attribute__((visibility("default")))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define SIGNAL_BIT(number) (1ULL << ((number)-1))

// The smallest page: whatever holds for a page holds for each such part of it.
enum { PAGE_BYTES = 4096 };

// Each call also notes its number in a section, which is the list that a seccomp filter is checked against.
#define SYS_PADDED(section, number, a, b, c, d, e, f, ...)                                                             \
    ({                                                                                                                 \
        __asm__ volatile(".pushsection " section ", \"a\"; .balign 4; .long %c0; .popsection" : : "i"(number));        \
        sys_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f));                            \
    })
#define SYS(name, ...) SYS_PADDED("system_calls", __NR_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

// The 64 signals of a sigset_t that the kernel looks at.
static inline uint64_t *sigset_word(const sigset_t *set)
{
    return (uint64_t *)set;
}

static inline uint64_t sys_sigmask(int how, uint64_t signals)
{
    uint64_t before = 0;
    SYS(rt_sigprocmask, how, &signals, &before, sizeof signals);
    return before;
}

// Zeroed memory, or NULL.
void *sys_map(uint64_t size);
// Maps `*slot` on first use. Safe when threads race for it.
void *sys_map_once(uint64_t *slot, uint64_t size);
int64_t sys_now_ms(void);
// Returns once `*word` may differ from `value`, or at the deadline.
void sys_futex_wait(const int *word, int value, int64_t deadline_ms);
void sys_futex_wake(int *word);
bool sys_readable(uint64_t address);
uint64_t sys_page_size(void);

static inline uint64_t *context_words(const ucontext_t *context)
{
    return (uint64_t *)&context->uc_mcontext;
}
