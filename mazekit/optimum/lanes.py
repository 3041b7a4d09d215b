"""Sixteen float32 values that kernels treat as one number.

numba's vectoriser cannot see that the solver's scattered reads come in runs of sixteen, so this
says it to LLVM directly. LLVM splits a vector to fit the CPU, and each lane is rounded as a plain
float32 would be, so results do not depend on the CPU. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, Self

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

LANE_BITS = 4
LANES = 1 << LANE_BITS

Floats = NDArray[np.float32]


class Lanes(Protocol):
    """What a kernel may do with the type, besides the functions at the end of this file."""

    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...
    def __truediv__(self, other: Self) -> Self: ...


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_TYPE = LanesType()
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)

register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _VECTOR.as_pointer())


def _load(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _TYPE(array, types.intp), generate


def _store(typing_context: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _TYPE), generate


def _spread(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))

    return _TYPE(types.float32), generate


def _lane_by_lane(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def define(typing_context: Any, left: Any, right: Any) -> Any:
        return _TYPE(_TYPE, _TYPE), lambda context, builder, _, pair: emit(builder, *pair)

    return intrinsic(define)


def _pick(comparison: str) -> Any:
    return _lane_by_lane(
        lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)
    )


def _define_operator(symbol: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    apply = _lane_by_lane(emit)
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _TYPE else None)


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)

load: Callable[[Floats, int], Lanes] = intrinsic(_load)
store: Callable[[Floats, int, Lanes], None] = intrinsic(_store)
spread: Callable[[float], Lanes] = intrinsic(_spread)
lesser: Callable[[Lanes, Lanes], Lanes] = _pick("<")
greater: Callable[[Lanes, Lanes], Lanes] = _pick(">")
