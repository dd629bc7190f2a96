#include "core/flow/slice/linear.h"

// Offsets wrap around as the machine's do.
static int64_t wrapping_sum(int64_t left, int64_t right)
{
    return (int64_t)((uint64_t)left + (uint64_t)right);
}

static int64_t wrapping_negation(int64_t number)
{
    return (int64_t)(0 - (uint64_t)number);
}

void linear_add(struct linear *sum, struct term *term, int64_t scale)
{
    for (size_t i = 0; i < sum->count; i++) {
        if (sum->addends[i].term != term)
            continue;
        sum->addends[i].scale = wrapping_sum(sum->addends[i].scale, scale);
        if (!sum->addends[i].scale)
            sum->addends[i] = sum->addends[--sum->count];
        return;
    }
    if (sum->count == ADDENDS_MAX)
        sum->is_too_long = true;
    else if (scale)
        sum->addends[sum->count++] = (struct addend){term, scale};
}

struct linear linear_minus(struct linear left, const struct linear *right)
{
    left.constant = wrapping_sum(left.constant, wrapping_negation(right->constant));
    left.is_too_long |= right->is_too_long;
    for (size_t i = 0; i < right->count; i++)
        linear_add(&left, right->addends[i].term, wrapping_negation(right->addends[i].scale));
    return left;
}

bool linear_includes(const struct linear *whole, const struct linear *part)
{
    struct linear rest = linear_minus(*whole, part);
    return !rest.is_too_long && rest.count + part->count == whole->count;
}

struct linear linear_divide(struct linear *offset, uint64_t size)
{
    int64_t divisor = (int64_t)size, remainder = offset->constant % divisor;
    struct linear elements = {.constant = offset->constant / divisor - (remainder < 0)};
    struct linear inside = {.constant = remainder < 0 ? remainder + divisor : remainder};
    for (size_t i = 0; i < offset->count; i++) {
        const struct addend *addend = &offset->addends[i];
        if (addend->scale % divisor == 0)
            linear_add(&elements, addend->term, addend->scale / divisor);
        else
            linear_add(&inside, addend->term, addend->scale);
    }
    *offset = inside;
    return elements;
}
