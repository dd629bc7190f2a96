// Whether a file is the one that a core's process had mapped, judged by the first page of each.
#pragma once

#include <stdint.h>

enum build_match { BUILD_UNKNOWN, BUILD_SAME, BUILD_OTHER };

// Only a build id shows that they are the same. Without one, segments of other sizes show that they are not.
enum build_match first_pages_match(const uint8_t *kept, const uint8_t *found);
