// What the writer of a trace has said itself.
#include "core/diagnose/rules.h"

struct finding announced_event(const struct observations *seen)
{
    static const struct claim *const claims[] = {[ANNOUNCED_ERROR] = &LOGGED_ERROR,
                                                 [ANNOUNCED_FATAL_ERROR] = &LOGGED_FATAL_ERROR,
                                                 [ANNOUNCED_ASSERTION] = &LOGGED_ASSERTION,
                                                 [ANNOUNCED_EXCEPTION] = &LOGGED_EXCEPTION,
                                                 [ANNOUNCED_TIMEOUT] = &LOGGED_TIMEOUT,
                                                 [ANNOUNCED_ABORT] = &ABORT_CALLED,
                                                 [ANNOUNCED_DEATH] = &LOGGED_DEATH,
                                                 [ANNOUNCED_CORE_DUMP] = &LOGGED_CORE_DUMP,
                                                 [ANNOUNCED_CHECK] = &LOGGED_CHECK,
                                                 [ANNOUNCED_LEAK] = &LOGGED_LEAK,
                                                 [ANNOUNCED_STOP] = &LOGGED_STOP,
                                                 [ANNOUNCED_STACK] = &LOGGED_STACK,
                                                 [ANNOUNCED_HANDLERS_STACK] = &LOGGED_HANDLERS_STACK};
    const struct seen_announcement *said = &seen->announcement;
    // A sender's id lies in the low half of the same field as a fault's address.
    struct amount sender = {(uint32_t)said->address.value, said->address.is_known};
    return (struct finding){
        claims[said->what],     .name = said->name,       .quote = said->text, .remark = said->more_text,
        .access = said->access, .address = said->address, .size = said->size,  .id = sender};
}

struct finding announced_race(const struct observations *seen)
{
    const struct seen_announcement *said = &seen->announcement;
    if (!said->rival)
        return NOTHING;
    return (struct finding){&LOGGED_RACE, .name = said->rival, .access = said->rival_access, .size = said->rival_size};
}

struct finding more_leaks(const struct observations *seen)
{
    return seen->announcement.has_more_leaks ? (struct finding){.claim = &LOGGED_MORE_LEAKS} : NOTHING;
}

struct finding logged_location(const struct observations *seen)
{
    return (struct finding){&LOGGED_LOCATION, .address = seen->location.address, .quote = seen->location.text};
}

struct finding logged_variable(const struct observations *seen)
{
    const struct seen_location *location = &seen->location;
    if (!location->variable)
        return NOTHING;
    return (struct finding){&LOGGED_VARIABLE, .expression = location->variable, .remark = location->relation,
                            .function = location->function};
}

struct finding logged_message(const struct observations *seen)
{
    return seen->announcement.where ? (struct finding){&LOGGED_MESSAGE, .quote = seen->abort.message} : NOTHING;
}
