"""The use of numba, with all that is private to it but the vectors of `vectors.py`.

numba would optimise each kernel and make machine code of it, and do both again in every kernel that
calls it. Here a callee is only translated to LLVM's language. The kernel that Python calls is then
optimised once, with all its callees, and cached as a whole.

tests/kernels/test_compiler.py tries each private part.
"""

import gc
import hashlib
import inspect
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import intrinsic

from mazekit.errors import InputError
from mazekit.kernels import cache
from mazekit.signals import deferred_signals

_SETTINGS = "BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "ENABLE_AVX"
"""Those of numba's environment variables that change the code."""

_USUAL = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = numba.types.Number, numba.types.Boolean
_ARRAY_PASSES = "inline_closure_likes", "nopython_rewrites"
"""They serve comprehensions and whole-array arithmetic, which a lean kernel cannot have."""

_signatures: dict[tuple[Any, ...], Any] = {}


def dispatcher(function: Any, options: dict[str, object], folder: Path | None) -> Any:
    """The kernel as Python calls it."""
    if numba.config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set, but this needs compiled code; unset it")
    options = _USUAL | options
    made = numba.njit(pipeline_class=_EntryCompiler, **options)(function)
    if folder:
        made._cache = _Cache(folder, function, options)
    return made


def callee_type(function: Any, options: dict[str, object]) -> Any:
    """The kernel as other kernels call it. Constant arguments get no version of their own."""
    options = _USUAL | options | {"no_cpython_wrapper": True}
    translator = numba.njit(pipeline_class=_CalleeCompiler, **options)(function)._compiler
    versions: dict[tuple[Any, ...], Any] = {}

    def call(_: Any, *arguments: Any) -> Any:
        kinds = tuple(map(numba.types.unliteral, arguments))
        if kinds not in versions:
            versions[kinds] = translator.compile(kinds, None)
        version = versions[kinds]

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            context.add_linking_libs([version.library])
            return context.call_internal(builder, version.fndesc, signature, values)

        return version.signature, emit

    # numba matches a call's arguments against this signature, less its first parameter.
    context = inspect.Parameter("_", inspect.Parameter.POSITIONAL_ONLY)
    parameters = context, *inspect.signature(function).parameters.values()
    vars(call)["__signature__"], call.__name__ = inspect.Signature(parameters), function.__name__
    made = intrinsic(call)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(made)


class _Code(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Optimising the whole module does this too."""
        module.data_layout = self._codegen._data_layout


class _CalleeCode(_Code):
    def _optimize_final_module(self) -> None:
        """Left to the entry."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryCode(_Code):
    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            # Only Python's wrapper is called from outside, so LLVM may drop what it has inlined.
            if function.name.startswith("_ZN") and not function.name.startswith("_ZN7cpython"):
                function.linkage = "internal"
        made = self._codegen._module_pass_manager()
        if isinstance(made, tuple):  # since numba 0.62
            made[0].run(self._final_module, made[1])
        else:
            made.run(self._final_module)


class _Compiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        if not self.state.flags.nrt:
            pipeline.passes = [
                each for each in pipeline.passes if each[0].name() not in _ARRAY_PASSES
            ]
            pipeline.finalize()
        return [pipeline]


class _CalleeCompiler(_Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _CalleeCode(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _EntryCompiler(_Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _EntryCode(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with _without_collector(), _remembered_arithmetic():
            return super().compile_extra(function)


@contextmanager
def _without_collector() -> Iterator[None]:
    """Compiling makes millions of objects that live to its end, so collecting finds little."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _remembered_arithmetic() -> Iterator[None]:
    """numba tries all of NumPy's rules anew for each `+` or `min` of two numbers."""
    find = numba.types.BaseFunction.get_call_type

    def remembered(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(kind, _SCALARS) for kind in arguments):
            return find(function, context, arguments, keywords)
        key = function, *arguments
        if key not in _signatures:
            _signatures[key] = find(function, context, arguments, keywords)
        return _signatures[key]

    numba.types.BaseFunction.get_call_type = remembered
    try:
        yield
    finally:
        numba.types.BaseFunction.get_call_type = find


class _Cache:
    """A file for each signature. numba's own has an index, which breaks and needs a lock."""

    def __init__(self, folder: Path, function: Any, options: dict[str, object]) -> None:
        self.cache_path, self._name = folder, function.__name__.strip("<>")
        self._identity = (
            function.__qualname__,
            function.__code__.co_firstlineno,
            dumps([cell.cell_contents for cell in function.__closure__ or ()]),
            options,
            sys.implementation.cache_tag,
            [sys.modules["numpy"].__version__, numba.__version__, llvmlite.__version__],
            [repr(getattr(numba.config, name)) for name in _SETTINGS],
        )

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = cache.load(self._path(signature, context))
        if content is None:
            return None
        # Ctrl-C in one of LLVM's callbacks would be swallowed, and leave the code half loaded.
        with deferred_signals():
            stored_signature, parts = pickle.loads(content)
            if stored_signature != signature:
                return None
            # numba's cache would set up the whole compiler here, which takes as long as the import.
            rtsys.initialize(context)
            return CompileResult._rebuild(context, *parts)

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses that hold in this process only
            content = dumps((signature, result._reduce()))
            cache.save(self._path(signature, result.target_context), content)

    def _path(self, signature: Any, context: Any) -> Path:
        key = repr((self._identity, signature, context.codegen().magic_tuple()))
        digest = hashlib.blake2b(key.encode(), digest_size=8).hexdigest()
        return self.cache_path / f"{self._name}-{digest}.nbc"
