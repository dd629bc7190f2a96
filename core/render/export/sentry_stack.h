// Stacks and modules in Sentry's terms.
#pragma once

#include "core/report/json.h"

// NULL if there are no frames.
json_t *sentry_stack(const struct report *report, const struct frames *frames);
json_t *sentry_images(const struct report *report);
