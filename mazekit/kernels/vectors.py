"""Fixed-length float32 vectors for kernels, with `+`, `-`, `*`, `/` and the functions below.

numba leaves short loops scalar. LLVM maps these vectors onto whatever registers the CPU has, and
each lane is one IEEE operation, so the bits do not depend on the register width.
Offsets count float32 items from the start of a contiguous array and are not checked.
A number beside a vector counts as that number, rounded to float32, in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Vector: TypeAlias = Any
"""Exists only inside kernels."""

LANES = 8
WIDE = 16

_FLOAT = ir.FloatType()


def aligned_room(length: int) -> Floats:
    """An unfilled array that starts on a cache line, so that no vector lies across two."""
    room = np.empty(length + WIDE, np.float32)
    return room[-room.ctypes.data // room.itemsize % WIDE :][:length]


def aligned(array: NDArray[np.floating]) -> Floats:
    copy = aligned_room(array.size).reshape(array.shape)
    copy[...] = array
    return copy


def with_fixed_types(kernel: Any) -> Callable[..., Any]:
    """The kernel, for callers whose arguments always have the types of the first call.

    Telling the type of a large named tuple takes numba ten times as long as passing it.
    """
    compiled: list[Callable[..., Any]] = []

    def call(*arguments: object) -> Any:
        if not compiled:
            compiled.append(kernel.compile(tuple(map(typeof, arguments))))
        return compiled[0](*arguments)

    return call


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, length: int) -> None:
        self.length = length
        super().__init__(name=f"float32x{length}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.length))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, length: int) -> Any:
    data = arguments[0]
    if isinstance(signature.args[0], types.Array):
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    offset = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [offset]), ir.VectorType(_FLOAT, length).as_pointer())


def _holds_floats(array: Any) -> bool:
    return bool(array.dtype == types.float32 and getattr(array, "layout", "C") == "C")


def _loader(length: int) -> Callable[[Floats, int], Vector]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, length), align=4)

    def load(_: Any, array: Any, offset: Any) -> Any:
        return (_VectorType(length)(array, offset), emit) if _holds_floats(array) else None

    return intrinsic(load)  # type: ignore[no-any-return]


def _store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, vector.length)
        builder.store(arguments[2], address, align=4)

    return (types.void(array, offset, vector), emit) if _holds_floats(array) else None


def _spread(context: Any, builder: Any, value: Any, kind: Any, length: int) -> Any:
    """A vector as it is, or a number in every lane."""
    if isinstance(kind, _VectorType):
        return value
    number = context.cast(builder, value, kind, types.float32)
    blank = ir.Constant(ir.VectorType(_FLOAT, length), None)
    first = builder.insert_element(blank, number, ir.IntType(32)(0))
    lane_zero = ir.Constant(ir.VectorType(ir.IntType(32), length), None)
    return builder.shuffle_vector(first, blank, lane_zero)


def _define(function: Any, instruction: Callable[[Any, Any, Any], Any]) -> None:
    """Let `function` take two vectors, or a vector and a number."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        length = signature.return_type.length
        pairs = zip(arguments, signature.args, strict=True)
        return instruction(builder, *(_spread(context, builder, *pair, length) for pair in pairs))

    def typer(context: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            return next((kind for kind in (left, right) if isinstance(kind, _VectorType)), None)

        return result

    type_callable(function)(typer)
    for kinds in (_VectorType,) * 2, (_VectorType, types.Number), (types.Number, _VectorType):
        lower_builtin(function, *kinds)(emit)


def _pointer_type(kind: Any) -> Any:
    if isinstance(kind, types.BaseNamedTuple):
        return types.BaseTuple.from_types(list(map(_pointer_type, kind)), kind.instance_class)
    is_flat = isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (1, "C")
    return types.CPointer(kind.dtype) if is_flat and kind.dtype in types.number_domain else kind


def unchecked_type(value: object) -> Any:
    """The numba type of this value as a part of an `unchecked` tuple."""
    return _pointer_type(typeof(value))


def _pointers(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if _pointer_type(kind) == kind:
        return value
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).data
    parts = [builder.extract_value(value, place) for place in range(len(kind))]
    parts = [_pointers(context, builder, *pair) for pair in zip(parts, kind, strict=True)]
    return context.make_tuple(builder, _pointer_type(kind), parts)


def _unchecked(_: Any, held: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _pointers(context, builder, arguments[0], held)

    return _pointer_type(held)(held), emit


def lesser(left: Vector, right: Vector) -> Vector:
    """The minimum of each lane."""
    return np.minimum(left, right)


def greater(left: Vector, right: Vector) -> Vector:
    """The maximum of each lane."""
    return np.maximum(left, right)


def below(left: Vector, right: Vector) -> Vector:
    """1 in each lane where `left < right`, else 0."""
    return np.less(left, right).astype(np.float32)


def _below(builder: Any, left: Any, right: Any) -> Any:
    ones = ir.Constant(left.type, [1.0] * left.type.count)
    return builder.select(builder.fcmp_ordered("<", left, right), ones, left.type(None))


def _spread_wide(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _spread(context, builder, arguments[0], number, WIDE)

    return _VectorType(WIDE)(number), emit


unchecked: Callable[[Any], Any] = intrinsic(_unchecked)
"""A named tuple, with each flat array of numbers in it as a bare pointer. For `no_alloc` kernels.

A pointer has no length, no slices and no negative indices. It is one word where an array is seven,
so kernels that hand many arrays around run and compile much faster.
"""

spread_wide: Callable[[float], Vector] = intrinsic(_spread_wide)
load = _loader(LANES)
load_wide = _loader(WIDE)
store: Callable[[Floats, int, Vector], None] = intrinsic(_store)

for _function in operator.add, operator.iadd:
    _define(_function, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(lesser, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(greater, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(below, _below)
