// what: A method is inlined for a member of a NULL object, which only the caller has a name for.
// builds: O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: state || this
// says: in rename, state is NULL
#include "opaque.h"

struct Label {
    long length = 0, text = 0;
    void set(long more)
    {
        length += more; // CULPRIT
    }
};

struct State {
    long depth = 0, width = 0;
    Label name;
};

State *volatile current;

OPAQUE State *push_state()
{
    return current;
}

OPAQUE long rename(long more)
{
    State *state = push_state();
    state->name.set(more);
    return push_state()->depth + state->width;
}

int main(int argc, char **)
{
    return static_cast<int>(rename(argc));
}
