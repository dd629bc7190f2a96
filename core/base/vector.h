// Growable arrays in an arena. A zeroed one is empty. Pushing may move the items.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>

#define VECTOR_OF(type)                                                                                                \
    {                                                                                                                  \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

struct vector VECTOR_OF(void);
struct strings VECTOR_OF(const char *);

// Returns `items`, or a larger copy, with room for one more.
__attribute__((returns_nonnull)) void *vector_grow(struct arena *arena, void *items, size_t count, size_t *capacity,
                                                   size_t item_size);

#define VECTOR_PUSH(arena, vector, ...)                                                                                \
    ({                                                                                                                 \
        __auto_type into_ = (vector);                                                                                  \
        __typeof__(*into_->items) item_ = __VA_ARGS__;                                                                 \
        into_->items = vector_grow(arena, into_->items, into_->count, &into_->capacity, sizeof item_);                 \
        into_->items[into_->count] = item_;                                                                            \
        &into_->items[into_->count++];                                                                                 \
    })

#define FOR_EACH(item, vector)                                                                                         \
    for (__typeof__(*(vector)->items) *item = (vector)->items; (item) && (item) < (vector)->items + (vector)->count;   \
         (item)++)

#define VECTOR_SORT(vector, compare)                                                                                   \
    ((vector)->count ? qsort((vector)->items, (vector)->count, sizeof *(vector)->items, compare) : (void)0)

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

bool strings_contain(const struct strings *strings, const char *text);
void strings_add_once(struct arena *arena, struct strings *strings, const char *text);
char *strings_join(struct arena *arena, const struct strings *strings, const char *separator);
// Empty pieces are kept.
struct strings strings_split(struct arena *arena, const char *text, char separator);
// For qsort.
int strings_compare(const void *left, const void *right);
int strings_compare_as_versions(const void *left, const void *right);
