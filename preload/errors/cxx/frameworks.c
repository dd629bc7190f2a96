#include "preload/errors/cxx/frameworks.h"

#include "preload/crash/sys.h"

#include <string.h>

#define GOOGLETEST_FAILURE "N7testing8internal26GoogleTestFailureExceptionE"

static bool catches(const struct clauses *clauses, const char *type)
{
    for (size_t i = 0; i < clauses->count; i++)
        if (strcmp(clauses->types[i], type) == 0)
            return true;
    return false;
}

bool handler_is_googletests(const struct clauses *clauses)
{
    return catches(clauses, GOOGLETEST_FAILURE);
}

// Around a test, each framework also catches a type that is its own.
enum handler_sort handler_sort_of(const struct clauses *clauses)
{
    if (handler_is_googletests(clauses) || catches(clauses, "N5Catch20TestFailureExceptionE") ||
        catches(clauses, "N7doctest6detail20TestFailureExceptionE") ||
        catches(clauses, "N5boost6detail23system_signal_exceptionE"))
        return HANDLER_FAILS_TEST;
    bool describes = catches(clauses, "St9exception") && catches(clauses, "PKc") && catches(clauses, "");
    return describes ? HANDLER_MAY_DESCRIBE : HANDLER_OF_PROGRAM;
}

bool type_is_frameworks(const char *name)
{
    static const char *const starts[] = {"N7testing",
                                         "N5Catch",
                                         "N7doctest",
                                         "N5boost9unit_test",
                                         "N5boost17execution_aborted",
                                         "N5boost19execution_exception",
                                         "N5boost6detail23system_signal_exception"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

// The start of doctest's AssertData. It counts as failed until it has been judged.
struct assertion {
    uint64_t test;
    uint32_t sort;
    uint64_t file;
    uint32_t line;
    uint64_t expression;
    uint8_t has_failed, has_thrown;
};

enum { ONLY_WARNS = 1, CHECKS = 2, REQUIRES = 4, EXPECTS_EXCEPTION = 16 | 32 | 64, SORT_BITS = 16, LINE_BITS = 24 };

static bool is_assertion_with_exception(const struct assertion *found)
{
    unsigned level = found->sort & (ONLY_WARNS | CHECKS | REQUIRES);
    return found->has_failed == 1 && found->has_thrown == 1 && found->sort > level && !(found->sort >> SORT_BITS) &&
           (level == ONLY_WARNS || level == CHECKS || level == REQUIRES) && found->line &&
           !(found->line >> LINE_BITS) && sys_readable(found->test) && sys_readable(found->file & -sizeof(uint64_t)) &&
           sys_readable(found->expression & -sizeof(uint64_t));
}

// Those that have failed earlier may still lie there, so none may be one that allows an exception.
bool doctest_assertion_has_failed(uint64_t stack_pointer)
{
    enum { FRAME_BYTES_MAX = 32 << 10 };
    bool has_failed = false;
    for (uint64_t at = stack_pointer; at < stack_pointer + FRAME_BYTES_MAX; at += sizeof at) {
        uint64_t last_word = at + sizeof(struct assertion) - sizeof at;
        if ((at == stack_pointer || last_word % PAGE_BYTES == 0) && !sys_readable(last_word))
            break;
        const struct assertion *found = (const void *)at;
        if (!is_assertion_with_exception(found))
            continue;
        if (found->sort & (ONLY_WARNS | EXPECTS_EXCEPTION))
            return false;
        has_failed = true;
    }
    return has_failed;
}
