"""Fixed-length float32 vectors for kernels, with `+`, `-`, `*`, `/`, `lesser` and `greater`.

numba leaves short loops scalar. LLVM maps these vectors onto whatever registers the CPU has, and
each lane is one IEEE operation, so the bits do not depend on the register width.
Offsets count float32 items from the start of a contiguous array and are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Vector: TypeAlias = Any
"""Exists only inside kernels."""

LANES = 8
WIDE = 64

_FLOAT = ir.FloatType()


def aligned(array: NDArray[np.floating]) -> Floats:
    """A float32 copy that starts on a cache line, so that no vector lies across two."""
    room = np.empty(array.size + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    copy = room[start : start + array.size].reshape(array.shape)
    copy[...] = array
    return copy


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, length: int) -> None:
        self.length = length
        super().__init__(name=f"float32x{length}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.length))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, length: int) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    offset = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [offset]), ir.VectorType(_FLOAT, length).as_pointer())


def _holds_floats(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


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


def lesser(left: Vector, right: Vector) -> Vector:
    """The minimum of each lane."""
    return np.minimum(left, right)


def greater(left: Vector, right: Vector) -> Vector:
    """The maximum of each lane."""
    return np.maximum(left, right)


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
