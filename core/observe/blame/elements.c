#include "core/observe/blame/elements.h"

#include "config/settings.h"
#include "core/base/text.h"
#include "core/flow/name/fault_chain.h"
#include "core/flow/name/naming.h"
#include "core/flow/slice/joins.h"
#include "core/privacy/names.h"
#include "core/value/layout.h"
#include "core/value/printer.h"

#include <ctype.h>

struct search {
    const struct statement *statement;
    struct arena *arena;
    struct seen_value *bad;
    bool has_left_memory; // the sum left the memory of a sound pointer
};

bool sequence_count(struct examination *examination, struct value value, uint64_t *count)
{
    struct contents contents;
    if (!printer_read(examination->arena, examination->target, &value, 1, &contents) ||
        contents.verdict != CONTENTS_SOUND)
        return false;
    if (contents.shape == SHAPE_WRAPPER && contents.children.count)
        return sequence_count(examination, contents.children.items[0], count);
    *count = contents.count;
    return !contents.has_more && (contents.shape == SHAPE_SEQUENCE || contents.shape == SHAPE_TEXT);
}

// A struct's last member may have been allocated longer than it is declared.
static bool may_run_on(const struct path *array)
{
    const struct members *members = array->step == STEP_MEMBER ? type_members(array->owner->type) : NULL;
    return members && !path_is_local(array) &&
           (!members->count || text_equal(members->items[members->count - 1].name, array->name));
}

static bool container_count(const struct search *search, const struct path *container, uint64_t *count)
{
    struct value value;
    if (type_sort(container->type) == TYPE_ARRAY)
        return type_length(container->type, count) && !may_run_on(container);
    return path_present_value(search->statement, container, &value) &&
           sequence_count(search->statement->site->examination, value, count);
}

static struct name path_name_choose(const struct search *search, const struct path *path, const struct path *access)
{
    struct candidates candidates = {0};
    struct candidate *candidate = VECTOR_PUSH(search->arena, &candidates, {.path = path});
    VECTOR_PUSH(search->arena, &candidate->accesses, access);
    candidate->needs_access = search->statement->tokens.count && access != path;
    return name_choose(search->statement, &candidates);
}

static bool element_is_missing(const struct search *search, const struct path *element, const struct path *container,
                               bool is_last)
{
    struct seen_value *bad = search->bad;
    uint64_t index = 0, count = 0;
    bool has_index = element->index && linear_value(search->statement->scope, element->index, &index);
    bool has_count = container_count(search, container, &count);
    bad->index = KNOWN(index);
    bad->count = (struct amount){(int64_t)count, has_count};
    if (!has_count) {
        bad->flaw = FLAW_FAR_INDEX;
        return has_index && is_last && search->has_left_memory && element->index->count;
    }
    bool is_text = type_is_standard(container->type, "std::basic_string"); // its NUL may be read
    bad->flaw = count ? FLAW_INDEX_OUTSIDE : FLAW_EMPTY;
    return has_index ? index >= count + is_text : !count && !is_text;
}

void index_describe(const struct examination *examination, const char *name, struct seen_value *bad)
{
    bool is_secret = name && number_is_secret(bad->index.value, name_secrecy(name, &examination->settings->secrets));
    bad->is_index_negative = bad->index.value < 0;
    bad->index.is_known &= !is_secret && !examination->report->hides_values;
    bad->count.is_known &= !examination->report->hides_values;
    bool is_mere_number = name && (!is_identifier_byte(*name) || isdigit((unsigned char)*name));
    bad->index_name = is_mere_number && bad->index.is_known ? NULL : name;
}

static bool is_near_null(uint64_t address)
{
    return address + PAGE_BYTES < 2 * (uint64_t)PAGE_BYTES;
}

// The container whose own pointer or method has given an address next to NULL. Else NULL.
static const struct path *container_at_null(const struct candidate *candidate)
{
    const struct path *path = candidate->path;
    bool is_own_pointer = path->step == STEP_FIRST || path->step == STEP_END;
    bool is_from_method =
        (path->step == STEP_METHOD || path->step == STEP_INDEX) && type_sort(path->type) == TYPE_REFERENCE;
    return (is_own_pointer || is_from_method) && is_near_null(candidate->value) ? path->owner : NULL;
}

static struct name invalid_container_name(const struct search *search, const struct candidates *candidates)
{
    FOR_EACH (candidate, candidates) {
        const struct path *container = container_at_null(candidate);
        struct value value;
        struct contents contents;
        if (container && path_present_value(search->statement, container, &value) &&
            printer_read(search->arena, search->statement->site->machine.target, &value, 1, &contents) &&
            contents.verdict == CONTENTS_CORRUPT)
            return path_name_choose(search, container, container);
    }
    return (struct name){0};
}

struct name empty_container_name(const struct statement *statement, const struct candidates *candidates)
{
    struct search search = {.statement = statement, .arena = statement->scope->activation->arena};
    FOR_EACH (candidate, candidates) {
        const struct path *container = container_at_null(candidate);
        uint64_t count;
        if (container && container_count(&search, container, &count) && !count)
            return path_name_choose(&search, container, container);
    }
    return (struct name){0};
}

static struct name path_search(const struct search *search, const struct path *path)
{
    bool is_last = true;
    for (const struct path *element = path; element->owner; element = element->owner) {
        bool is_inside = element->step == STEP_FIRST || element->step == STEP_END;
        bool is_element = element->step == STEP_INDEX ||
                          (element->step == STEP_METHOD && text_among(element->name, "front back top"));
        const struct path *container = element->owner;
        if (container->step == STEP_FIRST || container->step == STEP_END)
            container = container->owner;
        bool is_sought = is_element || (is_inside && element == path);
        // Without the source, an earlier step may have been taken long ago, when the container was larger.
        if (is_sought && (is_last || search->statement->tokens.count) &&
            element_is_missing(search, element, container, is_last)) {
            bool has_index_name = element->step == STEP_INDEX && element->index && element->index->count;
            index_describe(search->statement->site->examination, has_index_name ? element->name : NULL, search->bad);
            struct name name = path_name_choose(search, container, is_element ? element : container);
            if (name.text)
                return name;
        }
        is_last &= element->step == STEP_MEMBER;
    }
    return (struct name){0};
}

// Those that the bad pointer was read through, as a deque reads the address of a block.
static void container_ends_add(const struct statement *statement, struct term *term, struct paths *paths)
{
    struct linear value = scope_linear(statement->scope, term), address = {0};
    if (value.count == 1 && value.addends[0].term->sort == TERM_LOAD)
        address = scope_linear(statement->scope, value.addends[0].term->parts[0]);
    struct paths pointers =
        address.count == 1 ? paths_of_value(statement->scope, address.addends[0].term, WORD_SIZE) : (struct paths){0};
    FOR_EACH (pointer, &pointers)
        if ((*pointer)->step == STEP_END)
            VECTOR_PUSH(statement->scope->activation->arena, paths, *pointer);
}

struct name missing_element_find(const struct frame_statement *culprit, const struct chain *chain)
{
    struct examination *examination = culprit->site.examination;
    const struct statement *statement = &culprit->statement;
    struct seen_value *bad = &examination->report->seen.value, found = *bad;
    struct search search = {statement, examination->arena, &found, chain->is_over};
    struct paths paths = {0};
    if (chain->is_pointer)
        paths = link_objects(statement, chain_link_in(chain, culprit->site.activation));
    struct candidates candidates = chain_candidates(statement, chain);
    struct name invalid = chain->is_pointer ? invalid_container_name(&search, &candidates) : (struct name){0};
    if (invalid.text) {
        bad->flaw = FLAW_INVALID_CONTAINER;
        return invalid;
    }
    FOR_EACH (candidate, &candidates)
        VECTOR_PUSH(examination->arena, &paths, candidate->path);
    const struct link *end = chain_end(chain);
    if (chain->is_pointer && end->activation == culprit->site.activation) {
        container_ends_add(statement, end->term, &paths);
        struct alternatives ways = end->term->sort == TERM_JOIN ? alternatives_for(end->activation, end->term,
                                                                                   end->valid_at, end->value, end->size)
                                                                : (struct alternatives){0};
        FOR_EACH (way, &ways)
            container_ends_add(statement, way->term, &paths);
    }
    FOR_EACH (path, &paths) {
        struct name name = path_search(&search, *path);
        if (name.text) {
            *bad = found;
            return name;
        }
    }
    return (struct name){0};
}
