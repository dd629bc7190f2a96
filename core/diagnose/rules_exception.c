// An exception that has become an error: nothing caught it in a script, or it has failed a test or main.
#include "core/diagnose/rules.h"

struct finding exception_as_error(const struct observations *seen)
{
    static const struct claim *const claims[] = {[ERROR_UNCAUGHT] = &EXCEPTION_ENDS_SCRIPT,
                                                 [ERROR_IN_TEST] = &EXCEPTION_FAILS_TEST,
                                                 [ERROR_IN_MAIN] = &EXCEPTION_ENDS_MAIN,
                                                 [ERROR_NONE] = NULL};
    const struct seen_error *error = &seen->error;
    return (struct finding){claims[error->sort], .name = seen->exception.type, .quote = error->message,
                            .remark = error->test, .id = KNOWN(error->exit_status)};
}

struct finding more_exception_text(const struct observations *seen)
{
    return seen->error.more_message ? (struct finding){&EXCEPTION_TEXT_GOES_ON, .quote = seen->error.more_message}
                                    : NOTHING;
}

struct finding translated_exception(const struct observations *seen)
{
    const char *type = seen->exception.native_type;
    return type ? (struct finding){&EXCEPTION_TRANSLATED, .name = type} : NOTHING;
}

struct finding exception_group(const struct observations *seen)
{
    uint64_t size = seen->exception.group_size;
    return size > 1 ? (struct finding){&EXCEPTION_OF_GROUP, .count = KNOWN(size)} : NOTHING;
}
