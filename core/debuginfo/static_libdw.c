// The static libraries of elfutils 0.192 call wrappers around tsearch that they do not contain. Their tree starts with
// its root, and the reporter has one thread, so it needs no lock.
#include <elfutils/version.h>
#include <search.h>
#include <stddef.h>

#if _ELFUTILS_VERSION == 192
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define FALLBACK __attribute__((weak, visibility("hidden")))

typedef int key_compare(const void *, const void *);

FALLBACK void eu_search_tree_init(void **root)
{
    *root = NULL;
}

FALLBACK void eu_tdestroy(void **root, void (*node_free)(void *))
{
    tdestroy(*root, node_free);
    *root = NULL;
}

FALLBACK void eu_search_tree_fini(void **root, void (*node_free)(void *))
{
    eu_tdestroy(root, node_free);
}

FALLBACK void *eu_tsearch(const void *key, void **root, key_compare *compare)
{
    return tsearch(key, root, compare);
}

FALLBACK void *eu_tfind(const void *key, void **root, key_compare *compare)
{
    return tfind(key, root, compare);
}

FALLBACK void *eu_tdelete(const void *key, void **root, key_compare *compare)
{
    return tdelete(key, root, compare);
}
#endif
