#pragma once

#include "core/stack/examination.h"

// The target's "NAME=value" entries as they are now.
const struct strings *glibc_environment(struct examination *examination);
