#include "preload/guard/owners.h"

// A busy site must not push out all the others.
enum { OWNERS_OF_ONE_SITE = 4 };

void owner_add(struct wire_guard *guard, uint64_t address, uint16_t site)
{
    struct wire_owner *owners = ((struct wire_owners *)guard->head.owners)->of_slot[wire_small_slot(address)];
    struct wire_owner moved = {site, (uint16_t)(guard->sites[site].count - 1)};
    for (size_t i = 0, same = 0; i < WIRE_OWNERS && moved.site; i++) {
        struct wire_owner next = owners[i];
        owners[i] = moved;
        moved = next;
        if (moved.site == site && ++same == OWNERS_OF_ONE_SITE)
            return;
    }
}
