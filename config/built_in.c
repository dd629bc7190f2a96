#include "config/built_in.h"

#include "config/options.h"

#define STRINGS(...)                                                                                                   \
    {                                                                                                                  \
        (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0                                    \
    }

#include "built_in.inc"

// A vector with no capacity is copied when it grows. Hints are also changed in place.
void built_in_add(struct settings *settings)
{
    settings->rules = (struct rules){(struct rule *)rules, COUNT_OF(rules), 0};
    settings->secrets = (struct strings){(const char **)secrets, COUNT_OF(secrets), 0};
    settings->hints = (struct hints){arena_copy(settings->arena, hints, sizeof hints), COUNT_OF(hints), 0};
}
