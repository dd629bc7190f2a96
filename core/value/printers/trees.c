// Sets and maps, which are red-black trees, and their iterators.
#include "core/value/printers/reading.h"

enum { HEIGHT_MAX = 128 };

struct node_layout {
    uint64_t left, right, parent, header_size;
};

static const struct node_layout gnu_node = {.parent = 8, .left = 16, .right = 24, .header_size = GNU_TREE_NODE_HEADER};
static const struct node_layout llvm_node = {.left = 0, .right = 8, .parent = 16, .header_size = LLVM_TREE_NODE_HEADER};

struct tree_walk {
    struct reading *reading;
    const struct node_layout *node;
    struct entry_layout entry;
    uint64_t count;
};

static void subtree_walk(struct tree_walk *walk, uint64_t node, uint64_t parent, int height)
{
    struct reading *reading = walk->reading;
    if (!node || walk->count > CHECKED_NODES_MAX)
        return;
    uint64_t left = reading_link(reading, node + walk->node->left),
             right = reading_link(reading, node + walk->node->right);
    if (!reading_expect(reading, height < HEIGHT_MAX && reading_link(reading, node + walk->node->parent) == parent &&
                                     (!left || left != right)))
        return;
    subtree_walk(walk, left, node, height + 1);
    if (walk->count > CHECKED_NODES_MAX)
        return;
    walk->count++;
    reading_add_entry(reading, &walk->entry, node);
    subtree_walk(walk, right, node, height + 1);
}

static void tree_read(struct reading *reading)
{
    struct tree_walk walk = {.reading = reading, .node = reading->is_llvm ? &llvm_node : &gnu_node};
    walk.entry = reading_entry_layout(reading, walk.node->header_size);
    // The head is the root's parent. It has the root as its left child in libc++, and as its parent in libstdc++.
    uint64_t head = reading_member(reading, "_M_header __pair1_ __end_node_").offset;
    uint64_t root = reading_word_at(reading, head + (reading->is_llvm ? llvm_node.left : gnu_node.parent));
    uint64_t claimed = reading_word(reading, "_M_node_count __pair3_ __size_");
    if (reading->value->location.type != LOCATION_MEMORY)
        reading_judge(reading, CONTENTS_UNAVAILABLE);
    subtree_walk(&walk, root, reading->value->location.address + head, 0);
    reading->contents->count = claimed;
    reading_expect(reading, walk.count > CHECKED_NODES_MAX ? walk.count <= claimed : walk.count == claimed);
}

enum node_role { NODE_UNLINKED, NODE_ELEMENT, NODE_HEAD };

// The head and the root are each other's parent, and only the head is red.
static enum node_role gnu_node_role(struct target *target, uint64_t node)
{
    uint64_t parent = target_word(target, node + gnu_node.parent);
    bool is_red = (uint32_t)target_word(target, node) == 0;
    if (!parent)
        return target_word(target, node + gnu_node.left) == node ? NODE_HEAD : NODE_UNLINKED;
    if (target_word(target, parent + gnu_node.parent) == node)
        return is_red ? NODE_HEAD : NODE_ELEMENT;
    bool is_child =
        target_word(target, parent + gnu_node.left) == node || target_word(target, parent + gnu_node.right) == node;
    return is_child ? NODE_ELEMENT : NODE_UNLINKED;
}

// The head has only a left link. The link to the first node lies just before it.
static enum node_role llvm_node_role(struct target *target, uint64_t node)
{
    uint64_t parent = target_word(target, node + llvm_node.parent), root = target_word(target, node + llvm_node.left);
    if (target_word(target, parent + llvm_node.left) == node || target_word(target, parent + llvm_node.right) == node)
        return NODE_ELEMENT;
    bool is_head =
        root ? target_word(target, root + llvm_node.parent) == node : target_word(target, node - WORD_SIZE) == node;
    return is_head ? NODE_HEAD : NODE_UNLINKED;
}

static void iterator_read(struct reading *reading)
{
    const struct type *element = reading->is_llvm
                                     ? reading_node_element(reading, type_argument(reading->value->type, 0).type)
                                     : reading_element_type(reading, 0);
    uint64_t offset =
        reading_node_offset(reading, element, reading->is_llvm ? llvm_node.header_size : gnu_node.header_size);
    uint64_t node = reading_word_at(reading, 0);
    enum node_role role = NODE_UNLINKED;
    if (node)
        role = reading->is_llvm ? llvm_node_role(reading->target, node) : gnu_node_role(reading->target, node);
    reading->contents->address = node;
    reading->contents->is_spent = role == NODE_HEAD;
    if (role == NODE_ELEMENT)
        reading_add(reading, value_at(element, node + offset));
}

// libc++'s maps wrap both their pairs and the iterators of the tree or table below.
static void wrapper_read(struct reading *reading)
{
    struct member inner = reading_member(reading, "__i_ __cc __cc_");
    reading_add(reading, value_member(reading->target, reading->value, &inner));
}

const struct printer tree_printers[] = {
    {"std::set std::multiset", NULL, SHAPE_SEQUENCE, tree_read},
    {"std::map std::multimap", NULL, SHAPE_MAPPING, tree_read},
    {TREE_ITERATORS, "iterator", SHAPE_ITERATOR, iterator_read},
    {"std::__map_iterator std::__map_const_iterator std::__hash_map_iterator std::__hash_map_const_iterator "
     "std::__value_type std::__hash_value_type",
     NULL, SHAPE_WRAPPER, wrapper_read},
    {0},
};
