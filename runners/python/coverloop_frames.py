"""Tells what the running functions of one file are doing. Values are read as built-in types, so none of their own code runs."""

import collections
import datetime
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


def sizes_in_scope(frame):
    """The numbers and lengths that the running functions of the frame's file can see, by the name of their variable or field."""
    sizes = {}

    def visit(fields, depth):
        for name, value in islice(fields, MOST_FIELDS):
            if type(name) is not str or name.startswith("__"):
                continue
            size = size_of(value)
            if size is not None and size < sys.float_info.max:
                written = re.sub(r"^_[A-Z]\w*?(?=__)", "", name)  # Python stores `__items` as `_Pile__items`.
                sizes[written] = max(float(size), sizes.get(written, 0))
            if depth > 0:
                visit(fields_of(value), depth - 1)

    try:
        visit(frame.f_globals.items(), 1)
        for each in frames_of_file(frame):
            visit(each.f_locals.items(), 2)
    except Exception:
        # Another thread may change a dictionary meanwhile. The error must not fail the test.
        return None
    return sizes
