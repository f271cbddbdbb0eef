"""*Lanes* are 32 numbers that a kernel handles as one value, in the processor's vector registers.

On floats, arithmetic, ``min``, ``max``, ``abs`` and ``np.sqrt`` work lane by lane. A plain number
stands for 32 copies of itself. ``<``, ``<=`` and ``==`` give a *set of slots*: an integer with a
bit for each lane. Loops would say the same, but they go through memory and are slow to compile.
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

from lib.fast.runtime import inline, instruction

WIDTH = 32
Lanes = Any  # they exist only in compiled code


class _LanesOf(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesOf)
class _Vector(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesOf) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, WIDTH))


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, kind: _LanesOf) -> Any:
    if given == kind:
        return value
    empty, first = ir.Constant(context.get_value_type(kind), None), ir.IntType(32)(0)
    one = builder.insert_element(empty, context.cast(builder, value, given, kind.dtype), first)
    return builder.shuffle_vector(one, empty, ir.Constant(ir.VectorType(first.type, WIDTH), None))


def _address(context: Any, builder: Any, array: Any, args: Any) -> Any:
    first = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
    return builder.bitcast(first, context.get_value_type(_LanesOf(array.dtype)).as_pointer())


@instruction
def load(typing: Any, array: Any, start: Any) -> Any:
    """The lanes ``array.flat[start : start + WIDTH]``, which must all be there."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args), align=4)

    return (_LanesOf(array.dtype)(array, types.intp), generate) if array.layout == "C" else None


@instruction
def store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        value = _as_lanes(context, builder, args[2], lanes, _LanesOf(array.dtype))
        builder.store(value, _address(context, builder, array, args), align=4)

    return (types.none(array, types.intp, lanes), generate) if array.layout == "C" else None


@instruction
def prefetch(typing: Any, array: Any, start: Any) -> Any:
    """Ask for ``array.flat[start]`` to be brought into the cache. It need not exist."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        byte = builder.bitcast(_address(context, builder, array, args), ir.IntType(8).as_pointer())
        given = [byte, *map(ir.IntType(32), (0, 2, 1))]  # to read, for the middle cache, data
        shape = ir.FunctionType(ir.VoidType(), [value.type for value in given])
        builder.call(get_or_insert_function(builder.module, shape, "llvm.prefetch.p0"), given)

    return types.none(array, types.intp), generate


@instruction
def copies(typing: Any, number: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_lanes(context, builder, args[0], number, signature.return_type)

    return _LanesOf(number)(number), generate


@instruction
def where(typing: Any, slots: Any, inside: Any, outside: Any) -> Any:
    """The first lanes in a set of slots, and the second elsewhere."""
    kind = inside if isinstance(inside, _LanesOf) else outside

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.trunc(args[0], ir.IntType(WIDTH))
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), WIDTH))
        a, b = (_as_lanes(context, builder, *one, kind) for one in zip(args[1:], (inside, outside)))
        return builder.select(flags, a, b)

    return kind(types.int64, inside, outside), generate


def _define(function: Callable, operands: int, emit: Callable, gives_slots: bool = False) -> None:
    """Let a function take lanes, or a mix of lanes and numbers."""

    def result(*given: Any) -> Any:
        kind = next((kind for kind in given if isinstance(kind, _LanesOf)), None)
        return types.int64 if kind and gives_slots else kind

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = next(kind for kind in signature.args if isinstance(kind, _LanesOf))
        lanes = [_as_lanes(context, builder, *one, kind) for one in zip(args, signature.args)]
        return emit(builder, *lanes)

    typer = (lambda a: result(a)) if operands == 1 else lambda a, b: result(a, b)
    type_callable(function)(lambda context: typer)
    for given in product((_LanesOf, types.Number), repeat=operands):
        if _LanesOf in given:
            lower_builtin(function, *given)(generate)


def _compare(sign: str) -> Callable:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        is_whole = isinstance(a.type.element, ir.IntType)
        flags = (builder.icmp_signed if is_whole else builder.fcmp_ordered)(sign, a, b)
        return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))

    return emit


def _call(name: str, reduces: bool = False) -> Callable:
    def emit(builder: Any, a: Any) -> Any:
        shape = ir.FunctionType(a.type.element if reduces else a.type, [a.type])
        full_name = f"llvm.{name}.v{WIDTH}{a.type.element.intrinsic_name}"
        called = get_or_insert_function(builder.module, shape, full_name)
        return builder.call(called, [a], fastmath=("nnan", "nsz") if reduces else ())

    return emit


_define(operator.add, 2, ir.IRBuilder.fadd)
_define(operator.sub, 2, ir.IRBuilder.fsub)
_define(operator.mul, 2, ir.IRBuilder.fmul)
_define(operator.truediv, 2, ir.IRBuilder.fdiv)
_define(min, 2, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", b, a), b, a))
_define(max, 2, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", b, a), b, a))
_define(abs, 1, _call("fabs"))
_define(np.sqrt, 1, _call("sqrt"))
_define(operator.lt, 2, _compare("<"), gives_slots=True)
_define(operator.le, 2, _compare("<="), gives_slots=True)
_define(operator.eq, 2, _compare("=="), gives_slots=True)


@instruction
def lowest(typing: Any, lanes: Any) -> Any:
    """The lowest of the lanes, none of which may be NaN."""
    emit = _call("vector.reduce.fmin", reduces=True)
    return lanes.dtype(lanes), lambda context, builder, signature, args: emit(builder, args[0])


@instruction
def count_slots(typing: Any, slots: Any) -> Any:
    return slots(slots), lambda context, builder, signature, args: builder.ctpop(args[0])


def as_slots(flags: np.ndarray) -> np.ndarray:
    """A set of slots for each 32 flags."""
    return np.packbits(flags, bitorder="little").view("<u4").astype(np.int64)


@inline
def pop(slots: int) -> tuple[int, int]:
    """The lowest slot of a set, and the rest."""
    return count_slots((slots & -slots) - 1), slots & (slots - 1)


@inline
def smallest(values: np.ndarray) -> int:
    """``argmin``, for values that hold no NaN."""
    last, place = len(values) - WIDTH, 0
    if last < 0:
        for at in range(len(values)):
            place = at if values[at] < values[place] else place
        return place
    lanes = load(values, last)
    for start in range(0, last, WIDTH):
        lanes = min(lanes, load(values, start))
    least = lowest(lanes)
    while place < last and (load(values, place) == least) == 0:
        place = min(place + WIDTH, last)
    return place + pop(load(values, place) == least)[0] % WIDTH
