// what: An inlined getter is called on NULL; the caller's name for it is what the reader needs.
// skip: clang-O2
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: this
// aarch64 expression: this || heaviest
// states: heaviest is NULL
#include <cstdio>
#include <vector>
struct Parcel {
    long id, weight_;
    long weight() const
    {
        return weight_; // CULPRIT
    }
};
__attribute__((noipa)) long limit_for(int van)
{
    return van * 10;
}
__attribute__((noipa)) bool too_heavy(int van, Parcel *heaviest)
{
    if (heaviest && heaviest->id == van)
        return false;
    long limit = limit_for(van);
    if (limit < heaviest->weight()) {
        printf("%ld over %ld\n", heaviest->weight(), limit);
        return true;
    }
    return false;
}
__attribute__((noipa)) int load(const std::vector<Parcel *> &all)
{
    Parcel *heaviest = nullptr;
    for (Parcel *p : all)
        if (!heaviest || p->weight() > heaviest->weight())
            heaviest = p;
    return too_heavy(3, heaviest) + 1;
}
int main()
{
    return load({});
}
