// Which -march brings which extension, of those that compilers use unasked.
#include "core/arch/x86_64/x86_64.h"
#include "core/base/text.h"

#define WITH_AVX512                                                                                                    \
    "x86-64-v4 skylake-avx512 cannonlake icelake-client icelake-server cascadelake cooperlake tigerlake rocketlake "   \
    "sapphirerapids emeraldrapids graniterapids knl knm znver4 znver5"
#define WITH_AVX2                                                                                                      \
    WITH_AVX512 " x86-64-v3 core-avx2 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake bdver4 "     \
                "znver1 znver2 znver3"
#define WITH_AVX WITH_AVX2 " sandybridge ivybridge corei7-avx core-avx-i btver2 bdver1 bdver2 bdver3"

bool x86_64_model_has_extension(const char *model, const char *extension)
{
    static const struct {
        const char *extensions, *models;
    } table[] = {{"AVX-512", WITH_AVX512},
                 {"AVX2 FMA BMI BMI2 F16C", WITH_AVX2},
                 {"AVX", WITH_AVX},
                 {"SSSE3 SSE4.1 SSE4.2", WITH_AVX " x86-64-v2 corei7 nehalem westmere silvermont goldmont"},
                 {"FMA4 XOP SSE4A", "bdver1 bdver2 bdver3 bdver4"},
                 {"TBM", "bdver2 bdver3 bdver4"},
                 {"SSE4A", "amdfam10 barcelona btver1 btver2 znver1 znver2 znver3 znver4 znver5"}};
    bool has_it = text_equal(model, "native");
    for (size_t i = 0; i < COUNT_OF(table); i++)
        has_it |= text_among(extension, table[i].extensions) && text_among(model, table[i].models);
    return has_it;
}
