# The same as leaky.cpp, in Python.
import ctypes
import os


def use(text):
    data, nested = text.encode(), {"rows": [(1, text)], text: 4711}
    if os.environ["PLANT_IN"] != "value":
        raise RuntimeError("cannot use " + text)
    ctypes.string_at(0)
    return data, nested


use(open("planted").read())
