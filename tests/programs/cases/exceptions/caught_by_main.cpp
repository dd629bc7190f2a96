// what: main catches an exception, prints its text and returns a failure.
// command: run --errors
// ends: exit 1
// reports: 1
// kind: error
// exception: int
#include "opaque.h"

OPAQUE int port_find()
{
    if (!zero)
        throw 404; // CULPRIT
    return 80;
}

int main()
{
    try {
        return port_find() != 80;
    } catch (int code) {
        sink = code;
        return 1;
    }
}
