#include "preload/errors/cxx/thrown.h"

#include "preload/crash/symbol.h"
#include "preload/errors/errors.h"

const void *thrown_object(const void *unwinding)
{
    const char *record = unwinding;
    uint64_t class = *(const uint64_t *)unwinding, runtime = class & ~UINT64_C(1);
    if (runtime != CXX_CLASS_GNU && runtime != CXX_CLASS_LLVM)
        return NULL;
    if (class == runtime)
        return record + CXX_OBJECT_ABOVE;
    return *(const void *const *)(record - (runtime == CXX_CLASS_GNU ? CXX_GNU_PRIMARY_BELOW : CXX_LLVM_PRIMARY_BELOW));
}

const void *thrown_object_in_hand(void)
{
    const char *const *(*handling)(void) = NEXT_ADDRESS("__cxa_get_globals");
    const char *header = handling ? *handling() : NULL;
    const void *object = header ? thrown_object(header + CXX_GNU_HEADER_SIZE) : NULL;
    return object || !header ? object : thrown_object(header + CXX_LLVM_HEADER_SIZE);
}

const char *thrown_type_name(const void *object)
{
    const char *const *type = *(const char *const *const *)((const char *)object - CXX_OBJECT_ABOVE - CXX_TYPE_BELOW);
    return type[1] + (*type[1] == '*'); // the mark of a type that is local to its file
}

bool thrown_record_find(const void *object, struct wire_throw *found)
{
    const struct wire_throw *ring = (const void *)faultline_private_services.process->throws;
    found->serial = 0;
    for (size_t i = 0; ring && i < WIRE_THROW_SLOTS; i++) {
        uint64_t serial = __atomic_load_n(&ring[i].serial, __ATOMIC_ACQUIRE);
        if (serial <= found->serial || ring[i].object != (uint64_t)object)
            continue;
        *found = ring[i];
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        found->serial = __atomic_load_n(&ring[i].serial, __ATOMIC_RELAXED) == serial ? serial : 0;
    }
    return found->serial;
}
