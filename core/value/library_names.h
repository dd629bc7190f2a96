// What libstdc++ and libc++ call their classes and members, where both a printer and library_parts read them.
#pragma once

#include "core/arch/registers.h"

#define ARRAY_ITERATORS "__gnu_cxx::__normal_iterator std::_Deque_iterator std::__wrap_iter std::__deque_iterator"
#define TREE_ITERATORS                                                                                                 \
    "std::_Rb_tree_iterator std::_Rb_tree_const_iterator std::__tree_iterator std::__tree_const_iterator"
#define LIST_ITERATORS "std::_List_iterator std::_List_const_iterator std::__list_iterator std::__list_const_iterator"
#define GNU_FORWARD_ITERATORS "std::_Fwd_list_iterator std::_Fwd_list_const_iterator"
#define GNU_HASH_ITERATORS "std::__detail::_Node_iterator std::__detail::_Node_const_iterator"

#define ITERATOR_POINTER "_M_current _M_cur __i __i_ __ptr_"
#define OPTIONAL_VALUE "_M_value __val_"
#define VECTOR_FIRST "_M_start __begin_"
#define VECTOR_END "_M_finish __end_"
#define SPAN_FIRST "_M_ptr __data __data_ _M_array __begin_"
#define STRING_VIEW_FIRST "_M_str __data __data_"

// The bytes in front of a node's element, before it is aligned.
enum {
    FORWARD_NODE_HEADER = WORD_SIZE,
    LIST_NODE_HEADER = 2 * WORD_SIZE,
    GNU_TREE_NODE_HEADER = 4 * WORD_SIZE,
    LLVM_TREE_NODE_HEADER = 3 * WORD_SIZE + 1, // the colour takes one byte
};
