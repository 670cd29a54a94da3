"""Tells what the running functions of one file are doing. Values are read as built-in types, so none of their own code runs."""

import collections
import datetime
import io
import re
import sys
import traceback
import types
from contextlib import suppress
from itertools import islice

COLLECTIONS = (str, bytes, bytearray, list, tuple, set, frozenset, dict, collections.deque)
MOST_FIELDS = 200


def frames_of_file(frame):
    return [each for each, _ in traceback.walk_stack(frame) if each.f_globals is frame.f_globals]


def is_recursing(frame):
    """Whether a function of the frame's file is on the stack twice."""
    codes = [each.f_code for each in frames_of_file(frame)]
    return len(set(codes)) < len(codes)


def size_of(value):
    if issubclass(type(value), datetime.date):
        return datetime.date.toordinal(value)
    for kind in (int, float, *COLLECTIONS):
        if issubclass(type(value), kind):
            return kind.__abs__(value) if kind in (int, float) else kind.__len__(value)
    if type(value) in (io.StringIO, io.BytesIO):
        return 0 if value.closed else len(value.getvalue())
    # The iterator of a list or a range knows how much it has left.
    if type(value).__module__ == "builtins" and hasattr(type(value), "__length_hint__"):
        return value.__length_hint__()
    return None


def slots_of(value):
    for kind in type(value).__mro__:
        for name, slot in vars(kind).items() if "__slots__" in vars(kind) else ():
            if type(slot) is types.MemberDescriptorType:
                with suppress(AttributeError):
                    yield name, slot.__get__(value)


def fields_of(value):
    if issubclass(type(value), dict):
        return dict.items(value)
    try:
        return object.__getattribute__(value, "__dict__").items()
    except AttributeError:
        return slots_of(value)


def is_opaque(value, file, is_global):
    """Whether it is an iterator or a callback that the file does not define. A global function is an import, and no callback."""
    kind = type(value)
    if kind is types.GeneratorType:
        return value.gi_code.co_filename != file
    if kind is types.FunctionType:
        return not is_global and value.__code__.co_filename != file
    if kind is types.MethodType:
        return is_opaque(value.__func__, file, is_global)
    step = next((vars(base)["__next__"] for base in kind.__mro__ if "__next__" in vars(base)), None)
    if type(step) is types.FunctionType:
        return is_opaque(step, file, False)
    if step:
        return size_of(value) is None
    return callable(value) and not is_global and kind.__module__ != "builtins"


def read_scope(frame):
    """What the running functions of the frame's file can see, by the name of each variable or field."""
    sizes, opaque = {}, set()

    def visit(fields, depth, is_global):
        for name, value in islice(fields, MOST_FIELDS):
            if type(name) is not str or name.startswith("__"):
                continue
            size = size_of(value)
            written = re.sub(r"^_[A-Z]\w*?(?=__)", "", name)  # Python stores `__items` as `_Pile__items`.
            if size is not None and size < sys.float_info.max:
                sizes[written] = max(float(size), sizes.get(written, 0))
            if is_opaque(value, frame.f_code.co_filename, is_global):
                opaque.add(written)
            if depth > 0:
                visit(fields_of(value), depth - 1, is_global)

    try:
        visit(frame.f_globals.items(), 1, True)
        for each in frames_of_file(frame):
            visit(each.f_locals.items(), 2, False)
    except Exception:
        # Another thread may change a dictionary meanwhile. The error must not fail the test.
        return {}
    return dict(sizes=sizes, opaque=list(opaque))
