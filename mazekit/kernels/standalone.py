"""A `numba.cfunc` as machine code that a later process loads without numba, which is much slower.

The wrapper that reports errors to Python needs numba, so it is left out. The function within takes
places for a result and an error before its own arguments, and returns 0 unless it failed.
"""

import ctypes
import platform
import sys
from collections.abc import Callable, Sequence
from typing import Any

import llvmlite.binding as llvm

from mazekit.errors import InternalError

FILE_NAME = f"standalone-{sys.platform}-{platform.machine()}-{llvm.llvm_version_info[0]}.o"
"""The code suits every processor of its kind."""

_SYMBOL = "standalone"
_engines: list[Any] = []
"""They own the code that was loaded."""


def machine_code(function: Any, c_library: set[str]) -> tuple[bytes, bool]:
    """Also whether it needs only these functions, and so can be loaded without numba."""
    text = function.inspect_llvm()
    module = llvm.parse_assembly(text)
    for each in module.functions:
        is_unused = each.name == function.native_name or text.count(f"@{each.name}(") == 1
        if is_unused and not each.is_declaration:
            each.linkage = "available_externally"  # which emits no code
    module.get_function(function.native_name.removeprefix("cfunc.")).name = _SYMBOL
    members = (*module.functions, *module.global_variables)
    foreign = {each.name for each in members if each.is_declaration} - c_library
    code: bytes = _machine().emit_object(module)
    return code, not any(name.encode() in code for name in foreign)


def loaded(code: bytes, parameters: Sequence[Any]) -> Callable[..., None]:
    """`parameters` are the ctypes of a function that returns nothing."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    prototype = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *parameters)
    function = prototype(engine.get_function_address(_SYMBOL))
    ignored = ctypes.byref(ctypes.c_void_p())

    def call(*arguments: int) -> None:
        if function(ignored, ignored, *arguments):
            raise InternalError("compiled code raised an exception")

    return call


def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
