#include "processor.h"

#include "case.h"

#include <assert.h>
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct large {
    char bytes[3 << 20];
    int last;
};

CASE(null_read)
{
    int *count = nothing;
    sink = *count;
}

CASE(null_write_far_in)
{
    struct large *large = nothing;
    large->last = 1;
}

CASE(small_number)
{
    int *count = (int *)(zero + 24);
    sink = *count;
}

CASE(null_call)
{
    void (*done)(void) = nothing;
    done();
}

CASE(data_call)
{
    void (*done)(void) = malloc(16);
    done();
}

CASE(literal_write)
{
    char *text = "constant";
    text[zero] = 'C';
}

CASE(constant_write)
{
    static const int limits[] = {1, 2};
    ((int *)limits)[zero] = 3;
}

static void pong(int depth);

static void ping(int depth)
{
    pong(depth + 1);
}

static void pong(int depth)
{
    ping(depth + 1);
}

CASE(recursion)
{
    ping(0);
}

CASE(large_frame)
{
    char scratch[64 << 20];
    scratch[zero] = 1;
    sink = scratch[zero];
}

CASE(short_file)
{
    int file = open("short.dat", O_RDWR | O_CREAT, 0600);
    char *bytes = mmap(NULL, 8192, PROT_READ, MAP_SHARED, file, 0);
    sink = bytes[5000];
}

CASE(unmapped)
{
    sink = *(int *)(zero + 0x123456789000);
}

CASE(not_canonical)
{
    int *count = (int *)(zero + 0x0123456789abcde0);
    sink = *count;
}

CASE(poisoned)
{
    int *count;
    memset(&count, 0x5a, sizeof count);
    sink = *count;
}

CASE(text_as_pointer)
{
    int *count;
    memcpy(&count, "overflow", sizeof count);
    sink = *count;
}

CASE(zero_divisor)
{
    int parts = zero, whole = 7;
    sink = whole / parts;
}

CASE(division_overflow)
{
    int parts = zero - 1, whole = INT_MIN;
    sink = whole / parts;
}

CASE(float_trap)
{
    feenableexcept(FE_DIVBYZERO);
    sink = 1.0 / zero;
}

CASE(trap)
{
    __builtin_trap();
}

CASE(breakpoint)
{
    __asm__(BREAKPOINT);
}

CASE(no_instruction)
{
    __asm__(NO_INSTRUCTION);
}

CASE(sent_by_child)
{
    if (fork() == 0)
        execlp("sh", "sh", "-c", "kill -SEGV $PPID; read -r line </dev/null", NULL);
    for (;;)
        pause();
}

CASE(raised)
{
    raise(SIGSEGV);
}

CASE(refused_call)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_chdir, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter});
    syscall(SYS_chdir, "folder", 0700);
}

CASE(assertion)
{
    assert(zero > 1);
}

CASE(aborted)
{
    abort();
}

CASE(double_free)
{
    char *volatile block = malloc(24);
    free(block);
    free(block);
}

CASE(invalid_free)
{
    char *block = calloc(1, 64);
    free(block + zero + 1);
}

CASE(heap_overrun)
{
    char *block = malloc(5000);
    memset(block, 'x', zero + 5100);
    nothing = malloc(5000);
}

CASE(stack_smashing)
{
    char name[8];
    for (long i = 0; i < zero + 24; i++)
        name[i] = 'x';
    sink = name[zero];
}

CASE(fortified)
{
    char name[8];
    __builtin___memcpy_chk(name, "more than eight bytes", zero + 16, sizeof name);
}

CASE(unchecked_fopen)
{
    char line[80];
    FILE *file = fopen("missing.txt", "r");
    fgets(line, sizeof line, file);
}

CASE(unchecked_getenv)
{
    const char *home = getenv("NOT_SET_ANYWHERE");
    sink = strlen(home);
}

CASE(unchecked_malloc)
{
    int count = zero - 1;
    int *cells = malloc(count);
    cells[0] = 1;
}

CASE(unchecked_search)
{
    char line[] = "name";
    char *equals = strchr(line, '=');
    *equals = '\0';
}

CASE(failed_mmap)
{
    char *bytes = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, -1, 0);
    sink = bytes[8];
}

CASE(misaligned)
{
    static float cells[8] __attribute__((aligned(16)));
#ifdef __aarch64__
    __atomic_store_n((long *)(cells + zero + 3), 1, __ATOMIC_SEQ_CST);
#else
    typedef float __attribute__((vector_size(16))) four_floats;
    four_floats four = *(four_floats *)(cells + zero + 1);
    sink = four[0];
#endif
}

CASE(second_argument)
{
    const char *wanted = "name", *found = nothing;
    sink = strcmp(wanted, found);
}

// Look-alikes, for which a name or a hint would be false.

struct node {
    struct node *next;
    int value;
};

CASE(reassigned_search)
{
    char line[] = "a=b";
    char *equals = strchr(line, '=');
    for (int i = 0; i < 2; i++) {
        *equals = '\0';
        equals = nothing;
    }
}

CASE(filled_in_a_loop)
{
    int *cells = malloc(zero - 1);
    for (int i = 0; i < 4; i++)
        cells[i] = i;
}

static void greet(const char *name)
{
    if (zero)
        name = getenv("USER");
    sink = *name;
}

CASE(getenv_not_called)
{
    greet(nothing);
}

CASE(checked_fopen)
{
    FILE *file = fopen("/dev/null", "r");
    char *line = nothing;
    fread(line, 1, 80, fopen("/dev/zero", "r"));
    fclose(file);
}

CASE(null_format_argument)
{
    FILE *file = fopen("/dev/null", "w");
    const char *pattern = nothing;
    fprintf(file, "%n", (int *)pattern);
}

CASE(assertion_about_hints)
{
    int misaligned = 1, noexcept = 1;
    assert(!misaligned && !noexcept && "MAP_FAILED");
}

CASE(stepped_pointer)
{
    struct node last = {NULL, 1}, *node = &last, *other = NULL;
    sink = (other ? other->value : 0) + (node = node->next)->value;
}

CASE(allowed_null_argument)
{
    char *text = (char *)(zero + 8), *unused = NULL;
    sink = strlen(unused ? unused : text);
}

CASE(guarded_call)
{
    char *text = nothing, *unused = NULL;
    sink = (unused ? strlen(unused) : 0) + strlen(text + zero);
}

CASE(guarded_call_beside_array)
{
    struct person {
        long id;
        char name[8];
    } *person = nothing;
    char *unused = NULL;
    sink = (unused ? strlen(unused) : 0) + strlen(person->name);
}

CASE(in_every_call)
{
    const char *flag = nothing;
    sink = strcmp(flag, "-h") == 0 || strcmp(flag, "--help") == 0;
}

CASE(returned_null)
{
    struct node *other = NULL;
    sink = (other && other->value) + ((struct node *)getenv("NOT_SET_ANYWHERE"))->value;
}

CASE(changed_since)
{
    struct node last = {NULL, 1}, *node = &last, *spare = nothing, *saved;
    sink = (saved = spare, spare = node, node = NULL, saved->value);
}

CASE(zero_sum_divisor)
{
    int high = zero + 3, low = 3, unused = 0;
    sink = (unused ? 9 / unused : 0) + 9 / (high ^ low);
}

CASE(split_chain)
{
    struct node last = {NULL, 1}, first = {&last, 0}, *node = &first, *next = NULL;
    // clang-format off
    sink = node->
        next->
        next->value;
    // clang-format on
}
