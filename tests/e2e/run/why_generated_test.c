// Seeded programs whose last store is known. WHY_PROGRAMS=N tries N in each build in place of 8, from WHY_SEED on.
#include "core/base/buffer.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>

SUITE(why_generated);

static const char PRELUDE[] =
    "#include <pthread.h>\n#include <stdlib.h>\n#include <string.h>\n#define OPAQUE __attribute__((noinline))\n"
    "#define BARRIER() __asm__ volatile(\"\" ::: \"memory\")\nlong target = 1;\nvolatile long one = 1, sink;\n"
    "const char *volatile long_text = \"a text that is much too long for it\";\n";

// Each leaves a zero in `box->word`, at the line with @. Those from WILD_FROM on leave a wild pointer instead.
static const char *const STORES[] = {
    "box->word = 0; @",
    "box->word = 0; @\n    sink = 1;",
    "box->before = 0;\n    box->word = 0; @\n    box->after = 0;",
    "box->word = 0; @\n    box->after = 0;\n    box->before = 0;",
    "memset(box, 0, sizeof *box); @",
    "memset(box, 0, sizeof *box * one); @",
    "static struct box empty;\n    memcpy(box, &empty, sizeof *box * one); @\n    sink = 2;",
    "sink = 3;\n    *box = (struct box){0}; @\n    sink = 4;",
    "for (long i = 0; i < 50; i++) {\n    sink += i;\n    if (i == 31 * one)\n        box->word = 0; @\n    }",
    "for (long i = 0; i < 20 * one; i++) {\n  box->word = GOOD;\n  BARRIER();\n  box->word = 0; @\n  BARRIER();\n  }",
    "if (one) {\n        box->word = 0; @\n    } else {\n        box->word = GOOD;\n    }",
    "if (!one)\n        return;\n    __typeof__(box->word) *place = &box->word;\n    *place = 0; @",
    "for (unsigned i = 0; i < sizeof *box * one; i++)\n        ((volatile char *)box)[i] = 0; @",
    "box->word = (void *)(one << 40); @",
    "strcpy(box->name, long_text); @",
    "for (int i = 0; i < 4 * one; i++)\n        ((volatile long *)box->name)[i] = 0x7878787878787878; @",
};
enum { WILD_FROM = 13 };

static const char *const HOMES[] = {
    "struct box *box = malloc(sizeof *box);",
    "struct box *box = calloc(9, sizeof *box);\n    box += 7;",
    "free(memset(malloc(sizeof(struct box)), 0, sizeof(struct box)));\n    struct box *box = malloc(sizeof *box);",
    "static struct box boxes[3];\n    struct box *box = &boxes[one];",
    "struct box local;\n    struct box *box = &local;",
};

static const char *const CALLS[] = {
    "spoil(box);",
    "relay(box);",
    "pthread_t thread;\n    pthread_create(&thread, NULL, spoil_in_thread, box);\n    pthread_join(thread, NULL);",
};

// The last reads the word, has it cleared once more, and only then uses what it read.
static const char *const USES[] = {
    "return USE(box->word);",
    "sink = 5;\n    return consume(box->word) + 1;",
    "WORD copy = box->word;\n    BARRIER();\n    decoy(box);\n    return consume(copy) + 1;",
};

#define PICK(state, choices) ((choices)[random_below(state, COUNT_OF(choices))])

static const char *program_generate(uint64_t state)
{
    static const char *const numbers[] = {"short", "int", "long"}, *const linkages[] = {"OPAQUE", "static inline"};
    static const char *const preludes[] = {"", "decoy(box);\n    BARRIER();", "box->word = 0;\n    BARRIER();"};
    struct buffer out = buffer_in(test_arena());
    uint64_t store = random_below(&state, COUNT_OF(STORES));
    bool is_number = store < WILD_FROM && !random_below(&state, 4);
    buffer_add(&out, PRELUDE);
    if (is_number)
        buffer_printf(&out, "typedef %s WORD;\n#define GOOD 7\n#define USE(word) (one + 99) / (word)\n",
                      PICK(&state, numbers));
    else
        buffer_add(&out, "typedef long *WORD;\n#define GOOD &target\n#define USE(word) *(word)\n");
    buffer_printf(&out, "struct box {\n    char name[8];\n    WORD before, word, after;\n    long rest[%d];\n};\n",
                  2 + (int)random_below(&state, 3) * 20);
    buffer_printf(&out, "%s void spoil(struct box *box)\n{\n    %s\n}\n", PICK(&state, linkages),
                  text_replace(test_arena(), STORES[store], "@", "// the store"));
    buffer_add(&out, "OPAQUE void relay(struct box *box)\n{\n    sink = 6;\n    spoil(box);\n}\n"
                     "void *spoil_in_thread(void *box)\n{\n    spoil(box);\n    return box;\n}\n"
                     "OPAQUE void decoy(struct box *box)\n{\n    box->word = 0;\n    sink = 7;\n}\n"
                     "OPAQUE long consume(WORD word)\n{\n    return USE(word);\n}\n");
    buffer_printf(&out, "OPAQUE long use(struct box *box)\n{\n    BARRIER();\n    %s\n}\n", PICK(&state, USES));
    buffer_printf(&out, "int main(void)\n{\n    %s\n    __asm__ volatile(\"\" : \"+r\"(box));\n", PICK(&state, HOMES));
    buffer_printf(&out, "    %s\n    box->word = GOOD;\n    BARRIER();\n", PICK(&state, preludes));
    buffer_printf(&out, "    %s\n    BARRIER();\n    box->after = GOOD;\n    return use(box) > 0;\n}\n",
                  PICK(&state, CALLS));
    return out.text;
}

static void programs_check(const char *compiler)
{
    watchpoints_require();
    int first = variable_number("WHY_SEED", 1), count = variable_number("WHY_PROGRAMS", 8), right = 0, wrong = 0;
    for (int seed = first; seed < first + count; seed++) {
        const char *source = program_generate((uint64_t)seed * 0x9e3779b97f4a7c15);
        write_file("app.c", source);
        must("%s -g -w -U_FORTIFY_SOURCE -pthread app.c -o app; rm -rf reports", compiler);
        const char *text = sh("faultline why --report-dir reports ./app").err;
        struct reports reports = reports_in("reports");
        cr_assert_eq(reports.count, 1, "%s, seed %d:\n%s%s", compiler, seed, source, text);
        const struct origin *stored = report_origin(reports.items[0], ROLE_STORED);
        bool is_right = stored && stored->culprit && stored->culprit->line == line_of("app.c", "// the store");
        right += is_right;
        bool names_line = stored && stored->culprit && stored->culprit->line;
        wrong += !is_right && (names_line || text_contains(text, "never set"));
        if (!is_right)
            fprintf(stderr, "%s, seed %d:\n%s%s\n", compiler, seed, source, text);
    }
    if (getenv("WHY_PROGRAMS"))
        fprintf(stderr, "%s: %d of %d right, %d wrong\n", compiler, right, count, wrong);
    cr_assert_eq(wrong, 0);
    cr_assert_eq(right, count);
}

Test(why_generated, gcc_unoptimised)
{
    programs_check("gcc -O0");
}

Test(why_generated, gcc_optimised)
{
    programs_check("gcc -O2");
}

Test(why_generated, clang_unoptimised)
{
    programs_check("clang -O0");
}

Test(why_generated, clang_optimised)
{
    programs_check("clang -O2");
}
