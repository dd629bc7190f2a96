#include "core/observe/surroundings/likeness.h"

#include "core/base/text.h"
#include "core/debuginfo/variable.h"
#include "core/stack/code.h"

static bool operands_are_alike(const struct operand *left, const struct operand *right)
{
    bool is_placed_by_linker = left->type == OPERAND_CONSTANT || left->base == REGISTER_NONE;
    return left->type == right->type && left->base == right->base &&
           (is_placed_by_linker || left->number == right->number);
}

bool functions_are_alike(struct examination *examination, uint64_t first, uint64_t second)
{
    SCOPED_ARENA(arena);
    struct instructions left = code_function_at(arena, examination->stepper, first),
                        right = code_function_at(arena, examination->stepper, second);
    bool is_alike = left.count == right.count;
    for (size_t i = 0; is_alike && i < left.count; i++)
        is_alike = left.items[i].size == right.items[i].size && left.items[i].operation == right.items[i].operation &&
                   operands_are_alike(&left.items[i].operands[0], &right.items[i].operands[0]) &&
                   operands_are_alike(&left.items[i].operands[1], &right.items[i].operands[1]);
    return is_alike;
}

static void type_add(struct buffer *text, const struct type *type)
{
    for (; type_sort(type) == TYPE_POINTER || type_sort(type) == TYPE_REFERENCE; type = type_target(type))
        buffer_add(text, "*");
    buffer_printf(text, "%s,", type_name(type) ? type_name(type) : "");
}

static const char *signature_at(struct examination *examination, uint64_t address)
{
    const struct image *image = space_image_at(examination->space, address);
    const struct place *function = image ? module_function_place(image->module, address - image->bias) : NULL;
    if (!function || !function->scopes)
        return NULL;
    struct buffer text = buffer_in(examination->arena);
    type_add(&text, place_result_type(function));
    const struct variables *variables = place_variables(function);
    FOR_EACH (variable, variables)
        if (variable->is_argument)
            type_add(&text, variable_declared_type(variable));
    return text.text;
}

bool signatures_are_alike(struct examination *examination, uint64_t first, uint64_t second)
{
    const char *signature = signature_at(examination, first);
    return signature && text_equal(signature, signature_at(examination, second));
}
