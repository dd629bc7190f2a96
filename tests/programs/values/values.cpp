#include "scene.h"

#include <memory>
#include <string>
#include <vector>

enum class state : unsigned char { open, closed = 200 };

OPAQUE static void label(const std::string &title, state now)
{
    std::string brief = "short", lengthy(30, 'y');
    std::vector<int> counts = {1, 2, 3};
    std::unique_ptr<int> empty;
    sink = *static_cast<int *>(nothing);
}

SCENE(library_types)
{
    label("a title", state::closed);
}
