#include "core/observe/fault/run_data.h"

#include "core/base/signals.h"

void run_data_find(struct examination *examination)
{
    struct target *target = examination->target;
    uint64_t counter = target->threads.items[0].registers.values[REGISTER_PC];
    const struct image *image = signal_is_fault(&target->signal) ? space_image_at(examination->space, counter) : NULL;
    uint64_t code_end = image ? module_code_end(image->module) : 0;
    if (!code_end)
        return;
    const struct mapping *mapping = target_mapping(target, counter);
    uint64_t data_start = image->bias + code_end;
    if (data_start <= mapping->start || data_start > counter)
        return;
    target_split_mapping(target, mapping, data_start)->executable = false;
    examination->report->seen.fault =
        (struct seen_fault){.access = ACCESS_JUMP, .has_address = true, .has_run_data = true, .address = counter};
}
