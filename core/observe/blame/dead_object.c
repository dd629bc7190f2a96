#include "core/observe/blame/dead_object.h"

#include "core/base/text.h"
#include "core/flow/name/naming.h"

// A vtable lies in the memory of a program or a library.
static bool may_be_vtable(const struct target *target, uint64_t address)
{
    const struct mapping *mapping = target_mapping(target, address);
    return mapping && text_starts(mapping->path, "/");
}

static void owners_add(const struct frame_statement *culprit, struct term *term, uint64_t value,
                       struct candidates *owners)
{
    struct examination *examination = culprit->site.examination;
    struct paths paths = paths_of_value(culprit->statement.scope, term, WORD_SIZE);
    FOR_EACH (path, &paths) {
        if ((*path)->step != STEP_VTABLE || may_be_vtable(examination->target, value))
            continue;
        const struct path *object = (*path)->owner;
        VECTOR_PUSH(examination->arena, owners,
                    {.path = object->step == STEP_FOLLOW ? object->owner : object, .term = term, .value = value});
        uint64_t address;
        if ((*path)->address && linear_value(culprit->statement.scope, (*path)->address, &address))
            examination->fault_source = address;
    }
}

// The slot of a virtual function, which was read from what is no vtable.
static void slot_owners_add(const struct frame_statement *culprit, const struct link *link, struct candidates *owners)
{
    struct linear slot = scope_linear(culprit->statement.scope, link->term->parts[0]);
    uint64_t table;
    if (slot.count == 1 && term_present_value(link->activation, slot.addends[0].term, WORD_SIZE, &table))
        owners_add(culprit, slot.addends[0].term, table, owners);
}

bool dead_object_find(const struct frame_statement *culprit, const struct chain *chain, struct name *name)
{
    const struct link *end = chain_end(chain);
    if (!chain->is_pointer || end->activation != culprit->site.activation || end->term->sort != TERM_LOAD ||
        culprit->site.place->language != LANGUAGE_CXX)
        return false;
    struct candidates owners = {0};
    owners_add(culprit, end->term, end->value, &owners);
    if (!owners.count)
        slot_owners_add(culprit, end, &owners);
    if (!owners.count)
        return false;
    struct seen_value *bad = &culprit->site.examination->report->seen.value;
    bad->flaw = FLAW_DEAD_OBJECT;
    bad->value = owners.items[0].value;
    struct examination *examination = culprit->site.examination;
    if (examination->fault_source && target_word(examination->target, examination->fault_source) == bad->value)
        examination->word =
            (struct watched_word){examination->fault_source, bad->value, WORD_SIZE, .name = "The vtable pointer"};
    *name = name_choose(&culprit->statement, &owners);
    return true;
}
