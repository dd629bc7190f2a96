// operators [N]: uses each form of new and delete. With N, it reads the object of that form after its end.
#include <cstdint>
#include <cstdlib>
#include <new>

struct plain {
    long value = 1;
};

struct alignas(256) wide {
    long value = 1;
};

static int stale_form, form;

template <typename T> static long use(T *volatile object, void (*drop)(T *))
{
    if (reinterpret_cast<uintptr_t>(object) % alignof(T))
        exit(1);
    drop(object);
    return ++form == stale_form ? object->value : 0;
}

template <typename T> static long each_form()
{
    long sum = use<T>(new T, [](T *object) { delete object; });
    sum += use<T>(new T[3], [](T *objects) { delete[] objects; });
    sum += use<T>(new (std::nothrow) T, [](T *object) { delete object; });
    return sum + use<T>(new (std::nothrow) T[3], [](T *objects) { delete[] objects; });
}

int main(int count, char **words)
{
    stale_form = count > 1 ? atoi(words[1]) : 0;
    return each_form<plain>() + each_form<wide>() != 0;
}
