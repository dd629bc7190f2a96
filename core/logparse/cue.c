// Most of a log is no trace, so this scan sets the filter's speed. It tests two bytes of each cue, sixteen places at a
// time.
#include "core/logparse/log.h"

#include <string.h>

typedef uint8_t lanes __attribute__((vector_size(16)));

// Each cue with the two of its bytes that ordinary text is least likely to have that far apart.
#define CUES(X)                                                                                                        \
    X("#0 ", 0, 1)                                                                                                     \
    X("[0x", 0, 2)                                                                                                     \
    X("== ", 1, 2)                                                                                                     \
    X("Sanitizer", 0, 6)                                                                                               \
    X("runtime error: ", 4, 13)                                                                                        \
    X("segfault at ", 2, 3)                                                                                            \
    X("traps: ", 3, 5)                                                                                                 \
    X("signal SIG", 2, 9)                                                                                              \
    X("faultline: pid", 0, 9)

static lanes lanes_at(const char *text)
{
    lanes bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

static bool is_cue(const char *text)
{
#define STARTS_WITH(cue, first, second) || memcmp(text, cue, sizeof(cue) - 1) == 0
    return false CUES(STARTS_WITH);
}

const char *log_find_cue(const char *text, const char *end)
{
    for (; text < end; text += sizeof(lanes)) {
#define MAY_START(cue, first, second)                                                                                  \
    | ((lanes_at(text + (first)) == (uint8_t)(cue)[first]) & (lanes_at(text + (second)) == (uint8_t)(cue)[second]))
        lanes hits = (lanes)(((lanes){0} == 1) CUES(MAY_START));
        uint64_t halves[2];
        memcpy(halves, &hits, sizeof halves);
        for (size_t i = 0; (halves[0] | halves[1]) && i < sizeof hits && text + i < end; i++)
            if (hits[i] && is_cue(text + i))
                return text + i;
    }
    return end;
}
