"""Another library, as DLPack shows one. It is made with `ctypes`, so the tests need no NumPy."""

import ctypes as c
from collections.abc import Sequence

NUMBERS = c.POINTER(c.c_int64)
DELETER = c.CFUNCTYPE(None, c.c_void_p)
CPU, FLOAT = 1, 2

new_capsule = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(
    ("PyCapsule_New", c.pythonapi)
)
name_of = c.PYFUNCTYPE(c.c_char_p, c.py_object)(("PyCapsule_GetName", c.pythonapi))
pointer_of = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(
    ("PyCapsule_GetPointer", c.pythonapi)
)


class Managed(c.Structure):
    """`DLManagedTensor`."""

    _fields_ = (
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", NUMBERS),
        ("strides", NUMBERS),
        ("byte_offset", c.c_uint64),
        ("context", c.c_void_p),
        ("deleter", DELETER),
    )


def inside(capsule: object) -> Managed:
    """Returns the struct in a capsule, which must outlive it."""
    return Managed.from_address(pointer_of(capsule, b"dltensor"))


class Lender:
    """Lends the `float32`s 0, 1, 2 and so on, and counts how often it gets them back."""

    # A tensor may outlive the test's last mention of its lender.
    everyone: "list[Lender]" = []  # noqa: RUF012

    def __init__(self, shape: Sequence[int], strides: Sequence[int] | None = None) -> None:
        self.memory = (c.c_float * 64)(*range(64))
        self.returns = 0
        self.managed = Managed(c.addressof(self.memory), (CPU, 0), len(shape), FLOAT, 32, 1)
        self.managed.shape = (c.c_int64 * len(shape))(*shape)
        if strides is not None:
            self.managed.strides = (c.c_int64 * len(strides))(*strides)
        self.managed.deleter = DELETER(self.take_back)
        self.name = b"dltensor"
        self.capsule = new_capsule(c.addressof(self.managed), self.name, None)
        self.everyone.append(self)

    def take_back(self, _managed: int) -> None:
        self.returns += 1
