// A saved report: loaded, rendered in every format, resolved afresh, rendered again and exported.
#include "core/inspect/saved.h"
#include "core/report/json.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCOPED_ARENA(arena);
    struct report *report = report_parse(arena, fuzz_text(arena, data, size), size, &(struct error){0});
    if (!report)
        return 0;
    fuzz_render(report);
    saved_resolve(report, symbolizer_create(arena, &(struct debug_search){0}, &fuzz_settings()->binaries),
                  fuzz_settings());
    fuzz_render(report);
    fuzz_export(report);
    return 0;
}

static json_t *value_mutate(json_t *value, unsigned *seed)
{
    static const json_int_t numbers[] = {-1, 0, 1, 2, 7, 100, 5000, 1 << 29, 1LL << 47};
    char text[512] = "";
    if (rand_r(seed) % 4 == 0)
        return json_null();
    if (json_is_integer(value))
        return json_integer(numbers[(size_t)rand_r(seed) % COUNT_OF(numbers)]);
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    size_t size = json_string_length(value) < sizeof text ? json_string_length(value) : 0;
    memcpy(text, size ? json_string_value(value) : "", size);
    json_t *mutated = json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, size, sizeof text));
    return mutated ? mutated : json_string("");
}

// Changes one value somewhere below `json`. False if it has no members.
static bool tree_mutate(json_t *json, unsigned *seed)
{
    size_t count = json_object_size(json) + json_array_size(json), index = count ? (size_t)rand_r(seed) % count : 0;
    if (!count)
        return false;
    void *member = json_object_iter(json);
    for (size_t i = 0; member && i < index; i++)
        member = json_object_iter_next(json, member);
    json_t *value = member ? json_object_iter_value(member) : json_array_get(json, index);
    if (rand_r(seed) % 8 && tree_mutate(value, seed))
        return true;
    if (member)
        json_object_iter_set_new(json, member, value_mutate(value, seed));
    else if (json_is_object(value))
        json_array_remove(json, index);
    else
        json_array_set_new(json, index, value_mutate(value, seed));
    return true;
}

// Changed bytes are seldom still JSON, so most mutations change values instead.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed)
{
    json_t *json = seed % 4 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    for (int i = 0; json && i < 4; i++)
        tree_mutate(json, &seed);
    size_t length = json ? json_dumpb(json, (char *)data, limit, JSON_COMPACT) : 0;
    json_decref(json);
    return length && length <= limit ? length : LLVMFuzzerMutate(data, size, limit);
}
