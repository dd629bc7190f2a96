#include <string>
#include <vector>
struct Region {
    std::string name;
    int offset;
};
struct Atlas {
#ifdef ATLAS_STATS
    long lookups = 3, misses = 9;
#endif
    std::vector<Region> regions;
};
const Atlas &load_atlas();
