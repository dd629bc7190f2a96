// The limits on a live process's memory and threads, and how much of each is used.
#pragma once

#include "core/target/target.h"

// The bound is UINT64_MAX where there is none, or it is not known.
struct allowance {
    uint64_t bound, used;
};

struct allowances {
    uint64_t address_space_peak; // other threads may have given some back since a request failed
    struct allowance address_space, data, commitment, machine; // in bytes; the last is for one request
    struct allowance mappings, users_tasks, groups_tasks;
};

struct allowances process_allowances(struct target *target);

static inline bool allowance_refuses(struct allowance allowance, uint64_t more)
{
    return allowance.bound != UINT64_MAX &&
           (allowance.used >= allowance.bound || more > allowance.bound - allowance.used);
}
