// what: The result of a dynamic_cast is used without a test.
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: dynamic_cast<Circle *>(shape)
// hint: unchecked-cast
#include "opaque.h"

struct Shape {
    virtual ~Shape() = default;
};

struct Circle : Shape {
    long radius = 1;
};

OPAQUE long radius_of(Shape *shape)
{
    return dynamic_cast<Circle *>(shape)->radius; // CULPRIT
}

int main()
{
    Shape plain;
    return static_cast<int>(radius_of(&plain));
}
