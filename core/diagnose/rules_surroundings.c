// Causes that lie in no line: libraries, flags and limits.
#include "core/base/text.h"
#include "core/diagnose/rules.h"

#include <signal.h>

struct finding layouts_differ(const struct observations *seen)
{
    static const char *const roles[] = {
        [OBJECT_WAS_MADE] = "made", [OBJECT_WAS_PASSED] = "passed on", [OBJECT_WAS_GIVEN] = "was given"};
    const struct seen_layout *layout = &seen->layout;
    return (struct finding){&LAYOUTS_DIFFER,
                            .name = layout->type,
                            .size = KNOWN(layout->own.size),
                            .file = layout->own.unit,
                            .count = KNOWN(layout->other.size),
                            .place = layout->other.unit,
                            .remark = roles[layout->role]};
}

struct finding member_differs(const struct observations *seen)
{
    const struct type_view *own = &seen->layout.own, *other = &seen->layout.other;
    if (!seen->layout.member)
        return NOTHING;
    if (!other->member_offset.is_known)
        return (struct finding){&MEMBER_IS_EXTRA, .expression = seen->layout.member, .remark = "first"};
    bool has_moved = own->member_offset.value != other->member_offset.value;
    return (struct finding){has_moved ? &MEMBER_MOVED : &MEMBER_RESIZED,
                            .expression = seen->layout.member,
                            .offset = own->member_offset,
                            .index = other->member_offset,
                            .size = own->member_size,
                            .count = other->member_size};
}

struct finding extra_member(const struct observations *seen)
{
    const struct seen_layout *layout = &seen->layout;
    if (!layout->extra_member || text_equal(layout->extra_member, layout->member))
        return NOTHING;
    return (struct finding){&MEMBER_IS_EXTRA, .expression = layout->extra_member,
                            .remark = layout->is_extra_own ? "first" : "second"};
}

struct finding flags_differ(const struct observations *seen)
{
    const char *own = seen->layout.own.own_flags, *other = seen->layout.other.own_flags;
    return own || other ? (struct finding){&FLAGS_DIFFER, .quote = own, .name = other} : NOTHING;
}

struct finding defined_twice(const struct observations *seen)
{
    static const struct claim *const claims[] = {[DUPLICATE_FUNCTION] = &FUNCTION_DEFINED_TWICE,
                                                 [DUPLICATE_GLOBAL] = &GLOBAL_DEFINED_TWICE,
                                                 [DUPLICATE_COPY] = &GLOBAL_HAS_TWO_COPIES,
                                                 [DUPLICATE_DESTROYED] = &GLOBAL_DESTROYED_TWICE,
                                                 [DUPLICATE_LIBRARY] = &LIBRARY_LOADED_TWICE};
    const struct seen_duplicate *duplicate = &seen->duplicate;
    struct finding found = {claims[duplicate->sort], .file = duplicate->used_module, .place = duplicate->other_module,
                            .name = duplicate->user};
    *(duplicate->sort == DUPLICATE_FUNCTION ? &found.function : &found.expression) = duplicate->name;
    return found;
}

struct finding library_gone(const struct observations *seen)
{
    return (struct finding){&LIBRARY_IS_GONE, .file = seen->unloaded.library, .function = seen->unloaded.function};
}

struct finding key_destructor_gone(const struct observations *seen)
{
    return seen->unloaded.is_key_destructor ? (struct finding){.claim = &KEY_DESTRUCTOR_IS_GONE} : NOTHING;
}

struct finding other_processor(const struct observations *seen)
{
    const struct seen_target_flags *target = &seen->target_flags;
    return (struct finding){target->flags ? &BUILT_FOR_OTHER_PROCESSOR : &OF_EXTENSION, .name = target->extension,
                            .quote = target->flags, .file = target->unit};
}

struct finding request_failed(const struct observations *seen)
{
    const struct seen_shortage *shortage = &seen->shortage;
    return (struct finding){shortage->resource == RESOURCE_THREAD ? &THREAD_NOT_CREATED : &MEMORY_NOT_GIVEN,
                            .size = shortage->size};
}

struct finding limit_met(const struct observations *seen)
{
    static const struct claim *const claims[] = {[LIMIT_ADDRESSES] = &NO_SUCH_ADDRESSES,
                                                 [LIMIT_ADDRESS_SPACE] = &ADDRESS_SPACE_IS_LIMITED,
                                                 [LIMIT_DATA] = &DATA_IS_LIMITED,
                                                 [LIMIT_MACHINE] = &MACHINE_IS_TOO_SMALL,
                                                 [LIMIT_COMMITMENT] = &COMMITMENT_IS_LIMITED,
                                                 [LIMIT_MAPPINGS] = &MAPPINGS_ARE_LIMITED,
                                                 [LIMIT_USERS_TASKS] = &USERS_TASKS_ARE_LIMITED,
                                                 [LIMIT_GROUPS_TASKS] = &GROUPS_TASKS_ARE_LIMITED};
    const struct seen_shortage *shortage = &seen->shortage;
    return (struct finding){claims[shortage->limit], .size = KNOWN(shortage->bound), .count = KNOWN(shortage->used),
                            .offset = {shortage->size.value, shortage->size.is_known && shortage->size.value < 0}};
}

struct finding called_without_lock(const struct observations *seen)
{
    return (struct finding){&CALLED_WITHOUT_LOCK, .function = seen->lock_misuse.function,
                            .name = seen->lock_misuse.lock};
}

struct finding thread_trouble(const struct observations *seen)
{
    return (struct finding){.claim =
                                seen->thread_trouble.sort == THREAD_JOINS_ITSELF ? &SELF_JOINED : &CHILD_LACKS_THREADS};
}

struct finding fatal_message(const struct observations *seen)
{
    return (struct finding){&FATAL_MESSAGE, .quote = seen->fatal_message.text};
}

// The kernel sends it in the writer's own name.
struct finding broken_pipe(const struct observations *seen)
{
    bool is_from_write = seen->signal.number == SIGPIPE && seen->signal.sender == SENDER_ITSELF &&
                         seen->signal.code == SI_USER && !text_among(seen->calls.innermost, "kill killpg");
    return is_from_write ? (struct finding){&PIPE_IS_BROKEN, .function = seen->calls.callee} : NOTHING;
}

struct finding loader_failed(const struct observations *seen)
{
    static const struct claim *const claims[] = {[LOADER_LACKS_LIBRARY] = &LIBRARY_IS_MISSING,
                                                 [LOADER_LACKS_VERSION] = &VERSION_IS_MISSING,
                                                 [LOADER_LACKS_SYMBOL] = &SYMBOL_IS_MISSING,
                                                 [LOADER_REFUSES_FILE] = &FILE_IS_REFUSED};
    const struct seen_loader *loader = &seen->loader;
    return (struct finding){claims[loader->failure], .name = loader->name, .file = loader->found,
                            .place = loader->needer, .remark = loader->searched};
}

struct finding library_found(const struct observations *seen)
{
    const struct seen_loader *loader = &seen->loader;
    return loader->found && loader->found_through
               ? (struct finding){&LIBRARY_WAS_FOUND, .file = loader->found, .remark = loader->found_through}
               : NOTHING;
}

struct finding other_copy(const struct observations *seen)
{
    const struct seen_loader *loader = &seen->loader;
    return loader->better
               ? (struct finding){&OTHER_COPY_WOULD_DO, .file = loader->better, .remark = loader->better_through}
               : NOTHING;
}
