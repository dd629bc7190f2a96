import ctypes


def label_at(address):
    return ctypes.string_at(address)


label_at(8)
