// Formats this file's own variables, through the test program's DWARF.
#include "core/privacy/names.h"
#include "core/value/format.h"
#include "tests/unit/own_process.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SUITE(format);

#define SHOWN __attribute__((used)) static

struct link {
    long identifier, created, updated, shipped, cancelled, warehouse, carrier, priority, quantity, weight, volume;
    struct link *owner;
};

SHOWN struct {
    int negative : 3;
    unsigned wide : 31;
    enum { OFF, ON = -2 } state;
} bits = {-3, 0x7fffffff, ON};
SHOWN struct __attribute__((packed)) {
    unsigned low : 5;
    unsigned long all : 64;
} straddling = {1, UINT64_MAX};
SHOWN int grid[2][2] = {{1, 2}, {3, 4}}, many[20];
SHOWN char name[8] = "a\"b\0old";
SHOWN unsigned char packet[6] = {'a', 0, 'b'};
SHOWN __int128 huge = -((__int128)1 << 100);
#ifndef __SIZEOF_FLOAT128__
#define __float128 long double
#endif
SHOWN __float128 quadruple = 1.5;
SHOWN long double extended = -2.25L;
SHOWN double complex rotation = 1 + 2 * I;
SHOWN double real;
SHOWN float single;
SHOWN struct link first = {.quantity = 9}, second = {.owner = &first}, *order = &second, loop = {.owner = &loop};
SHOWN struct {
    int key, pin_token;
    const char *password;
} login = {2, 987654, "hunter2"};

static __attribute__((noinline)) const char *shown_on(const char *line, const char *variable)
{
    static struct space *space;
    space = space ? space : own_space();
    target_forget_memory(space->target);
    const struct image *image = space_image_at(space, (uint64_t)shown_on);
    struct machine machine = {.space = space, .target = space->target, .image = image};
    const struct place *here = module_function_place(image->module, (uint64_t)shown_on - image->bias);
    cr_assert_not_null(here, "the tests must be built with -g");
    struct value value = value_of_variable(&machine, place_global(here, variable));
    struct strings secrets = strings_split(test_arena(), "key token password", ' ');
    return value_format(test_arena(), space, &value,
                        &(struct format_options){.secrets = &(struct secrets){test_arena(), .words = &secrets},
                                                 .name = variable,
                                                 .line = line});
}

static const char *shown(const char *variable)
{
    return shown_on(NULL, variable);
}

Test(format, numbers_of_every_width)
{
    cr_expect_str_eq(shown("bits"), "{negative = -3, wide = 2147483647, state = ON}");
    cr_expect_str_eq(shown("straddling"), "{low = 1, all = 18446744073709551615}");
    cr_expect_str_eq(shown("huge"), "-1267650600228229401496703205376");
    cr_expect_str_eq(shown("quadruple"), "1.5");
    cr_expect_str_eq(shown("extended"), "-2.25");
    cr_expect_str_eq(shown("rotation"), "1 + 2i");
}

Test(format, a_real_number_reads_back_as_itself)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        uint64_t pattern = random_below(&seed, 1ULL << 32) << 32 | random_below(&seed, 1ULL << 32);
        memcpy(&real, &pattern, sizeof real);
        memcpy(&single, &pattern, sizeof single);
        if ((!isnan(real) && strtod(shown("real"), NULL) != real) ||
            (!isnan(single) && strtof(shown("single"), NULL) != single))
            cr_assert_fail("%a is %s, and %a is %s", real, shown("real"), single, shown("single"));
    }
    real = 0.1;
    cr_assert_str_eq(shown("real"), "0.1");
}

Test(format, arrays_and_strings)
{
    cr_expect_str_eq(shown("grid"), "{{1, 2}, {3, 4}}");
    cr_expect_str_eq(shown("many"), "{0, 0, 0, 0, 0, 0, 0, 0, ...}");
    cr_expect_str_eq(shown("name"), "\"a\\\"b\"");
    cr_expect_str_eq(shown("packet"), "\"a\\x00b\"");
}

Test(format, what_the_line_names_is_never_cut_off)
{
    assert_never_says(shown("order"), "owner");
    assert_says(shown_on("return order->owner->quantity;", "order"),
                format("{quantity = 0, owner = %p {quantity = 9, owner = NULL,", (void *)&first));
    cr_assert_lt(strlen(shown_on("loop.owner->owner->owner", "loop")), 500);
}

static bool is_secret_name(const char *variable)
{
    struct strings words = strings_split(test_arena(), "key secret", ' ');
    return name_secrecy(variable, &words);
}

Test(format, secrets_are_masked_but_a_small_key_is_none)
{
    cr_expect_str_eq(shown("login"), "{key = 2, pin_token = <masked>, password = <masked>}");
    cr_expect(is_secret_name("apiKey") && is_secret_name("old_keys") && is_secret_name("topsecret"));
    cr_expect(!is_secret_name("monkey") && !is_secret_name("keyboard"));
}
