# Prints "LEAVES name" and then, after tabs, each number, string and name that gdb's printers find in that variable.
# "?" stands for a part that gdb does not show.
import itertools
import re

import gdb

CHILDREN_MAX = 200  # an older gdb walks a container that it has misread for ever


def text_leaves(text):
    if isinstance(text, gdb.Value):
        return leaves(text)
    if hasattr(text, "value"):
        return ['"%s"' % text.value().string(length=text.length)]
    return re.findall(r"-?\d+", text or "")


def printed_leaves(value, printer):
    name = value.type.unqualified().strip_typedefs().tag or ""
    if not hasattr(printer, "children"):
        if name.startswith("std::atomic<"):
            return re.findall(r"-?\d+", printer.to_string())
        return text_leaves(printer.to_string())
    children = [child for _, child in itertools.islice(printer.children(), CHILDREN_MAX)]
    if re.match("std::(unique|shared)_ptr<", name):
        children = [child.dereference() for child in children]
    return [leaf for child in children for leaf in leaves(gdb.Value(child))]


def plain_leaves(value, kind):
    if kind.code == gdb.TYPE_CODE_STRUCT:
        if not kind.fields():
            return ["?"]
        return [leaf for field in kind.fields() if hasattr(field, "bitpos") for leaf in leaves(value[field])]
    if kind.code == gdb.TYPE_CODE_ARRAY:
        return [leaf for index in range(kind.range()[1] + 1) for leaf in leaves(value[index])]
    if value.is_optimized_out:
        return ["?"]
    return ['"%s"' % value.string() if kind.code == gdb.TYPE_CODE_PTR else str(value)]


def leaves(value):
    try:
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_REF:
            value = value.referenced_value()
        printer = gdb.default_visualizer(value)
        return printed_leaves(value, printer) if printer else plain_leaves(value, value.type.strip_typedefs())
    except Exception:
        return ["?"]


frame = gdb.newest_frame()
while frame:
    block = frame.block() if frame.find_sal().symtab and frame.function() else None
    while block:
        for symbol in block:
            if re.fullmatch(r"v\d+", symbol.name):
                try:
                    found = leaves(symbol.value(frame))
                except gdb.error:
                    found = ["?"]
                print("\t".join(["LEAVES " + symbol.name] + found))
        block = None if block.function else block.superblock
    frame = frame.older()
