// A process as it was when the shim copied some of its pages. Of its other memory, only what files hold can be read.
#pragma once

#include "core/target/target.h"
#include "preload/wire/exceptions.h"

struct target *kept_pages_target(struct target *present, const struct wire_page *pages, size_t count);
