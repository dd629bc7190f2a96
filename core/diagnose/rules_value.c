// What is wrong with the value that the fault is about, and where it came from. These keep the report's kind.
#include "core/base/text.h"
#include "core/diagnose/rules.h"
#include "core/report/allocator.h"

static const char *producer_name(const struct seen_value *value)
{
    return text_starts(value->producer, "std::") ? text_after(value->producer, "std::") : value->producer;
}

// NULL unless the producer is one of the libraries' functions that are known to return NULL.
static const struct claim *null_source_claim(const struct seen_value *value)
{
    const char *producer = producer_name(value);
    if (text_among(producer, "getenv secure_getenv"))
        return &NULL_FROM_GETENV;
    if (text_among(producer, "fopen fopen64 fdopen popen opendir dlopen dlsym"))
        return &NULL_FROM_OPENING;
    if (allocator_role(producer) & ALLOCATOR_MAY_GIVE_NULL)
        return &NULL_FROM_ALLOCATION;
    if (text_among(producer, "strchr strrchr strstr strpbrk strtok strtok_r memchr bsearch"))
        return &NULL_FROM_SEARCH;
    return text_equal(producer, "dynamic_cast") ? &NULL_FROM_CAST : NULL;
}

static bool is_null_plus_offset(const struct seen_value *value)
{
    bool is_from_null =
        value->has_producer_given_zero && (value->does_producer_give_pointer || null_source_claim(value));
    return value->flaw == FLAW_WILD && (int64_t)value->value > 0 && is_from_null;
}

static const struct claim *flaw_claim(const struct seen_value *value, const char *callee)
{
    bool is_converted = value->conversion && callee;
    switch (value->flaw) {
    case FLAW_ZERO:
        return value->where == SEEN_IN_LOG ? &NULL_IN_LOG : NULL;
    case FLAW_NULL_REFERENCE:
        return &NULL_REFERENCE;
    case FLAW_WILD:
        return is_null_plus_offset(value) ? &NULL_PLUS_OFFSET : &WILD_POINTER;
    case FLAW_NUMBER:
        if (!is_converted)
            return &NUMBER_AS_POINTER;
        return value->is_scanned ? &NUMBER_SCANNED_INTO : &NUMBER_CONVERTED;
    case FLAW_NEVER_SET:
        return &NEVER_SET;
    case FLAW_TRUNCATED:
        return &POINTER_TRUNCATED;
    case FLAW_EMPTY:
        return &CONTAINER_EMPTY;
    case FLAW_INDEX_OUTSIDE:
        return value->is_index_negative ? &INDEX_BEFORE_START : &INDEX_PAST_END;
    case FLAW_FAR_INDEX:
        return &INDEX_LEAVES_MEMORY;
    case FLAW_ABSENT:
        return &ARGUMENT_ABSENT;
    case FLAW_INVALID_CONTAINER:
        return &CONTAINER_INVALID;
    case FLAW_BLANK:
        return &OBJECT_IS_BLANK;
    case FLAW_DEAD_OBJECT:
        return &DEAD_OBJECT;
    default:
        return is_converted ? &BAD_CONVERSION : NULL;
    }
}

struct finding bad_value(const struct observations *seen)
{
    const struct seen_value *value = &seen->value;
    struct finding found = {flaw_claim(value, seen->calls.callee), .expression = value->name,
                            .function = value->where == SEEN_IN_LOG ? value->owner : seen->calls.callee};
    if (value->flaw == FLAW_EMPTY || value->flaw == FLAW_INDEX_OUTSIDE || value->flaw == FLAW_FAR_INDEX) {
        found.name = value->index_name;
        found.index = value->index;
        found.count = value->count;
    } else {
        found.name = value->conversion;
        found.address = KNOWN(value->value);
        found.offset = (struct amount){
            found.address.value, value->flaw == FLAW_NULL_REFERENCE ? value->value != 0 : is_null_plus_offset(value)};
    }
    return found;
}

struct finding null_stream(const struct observations *seen)
{
    const struct seen_value *value = &seen->value;
    if (!value->is_null_argument || !value->is_null_stream)
        return NOTHING;
    return (struct finding){&NULL_STREAM, .expression = value->flaw == FLAW_ZERO ? value->name : NULL};
}

struct finding null_in_caller(const struct observations *seen)
{
    const struct seen_value *value = &seen->value;
    if (!value->outer_name)
        return NOTHING;
    return (struct finding){value->is_outer_empty ? &EMPTY_IN_CALLER : &NULL_IN_CALLER, .expression = value->outer_name,
                            .function = value->outer_function};
}

struct finding negative_length(const struct observations *seen)
{
    return seen->value.length.is_known ? (struct finding){&LENGTH_IS_NEGATIVE, .offset = seen->value.length} : NOTHING;
}

struct finding null_nearby(const struct observations *seen)
{
    const char *name = seen->value.null_argument_nearby;
    if (!name || seen->calls.is_in_allocator)
        return NOTHING;
    return (struct finding){seen->value.where == SEEN_IN_LOG ? &NULL_ARGUMENT_IN_LOG : &NULL_NEARBY,
                            .expression = name};
}

struct finding null_source(const struct observations *seen)
{
    const struct seen_value *value = &seen->value;
    if (value->flaw != FLAW_ZERO && value->flaw != FLAW_NULL_REFERENCE && !is_null_plus_offset(value))
        return NOTHING;
    return (struct finding){null_source_claim(value), .function = producer_name(value)};
}

struct finding dead_frame(const struct observations *seen)
{
    return (struct finding){&READ_FROM_DEAD_FRAME, .expression = seen->value.name,
                            .address = KNOWN(seen->dead_frame.address)};
}

struct finding watched_store(const struct observations *seen)
{
    static const char *const starts[] = {[WORD_OF_PROGRAM] = "since it started",
                                         [WORD_OF_BLOCK] = "after its block was allocated",
                                         [WORD_OF_CALL] = "after its function was entered"};
    const struct seen_store *store = &seen->store;
    if (store->has_happened)
        return (struct finding){&WORD_STORED, .expression = store->name, .name = store->value};
    bool is_initial = store->owner == WORD_OF_PROGRAM && !store->is_zero;
    return (struct finding){is_initial ? &WORD_AS_AT_START : &WORD_NEVER_SET, .expression = store->name,
                            .remark = starts[store->owner]};
}

struct finding proved_race(const struct observations *seen)
{
    return (struct finding){
        &RACE_PROVED, .expression = seen->race.name,
        .remark = seen->race.is_tied ? NULL : "The failing function uses it, but it may have no part in this crash."};
}
