#include "core/inspect/run_data.h"

#include "core/base/signals.h"

void run_data_find(struct examination *examination)
{
    struct target *target = examination->target;
    uint64_t counter = target->threads.items[0].registers.values[REGISTER_PC];
    const struct image *image = signal_is_fault(&target->signal) ? space_image_at(examination->space, counter) : NULL;
    uint64_t code_end = image ? module_code_end(image->module) : 0;
    if (!code_end || counter - image->bias < code_end ||
        image->bias + code_end <= target_mapping(target, counter)->start)
        return;
    target_split_mapping(target, image->bias + code_end)->executable = false;
    examination->report->evidence.has_run_data = true;
}
