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
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import llvmlite.binding
import numba
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import intrinsic

from mazekit.errors import InputError
from mazekit.kernels import cache
from mazekit.system import deferred_signals

_SETTINGS = "BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "ENABLE_AVX"
"""Those of numba's environment variables that change the code."""

_USUAL = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = types.Number, types.Boolean
_ARRAY_PASSES = "inline_closure_likes", "nopython_rewrites"
"""They serve comprehensions and whole-array arithmetic, which a `no_alloc` kernel cannot have."""

Kinds = tuple[Any, ...]
"""The numba types of a call's arguments."""

_signatures: dict[tuple[Any, ...], Any] = {}


def dispatcher(function: Any, options: dict[str, object], folder: Path | None) -> Any:
    """The kernel as Python calls it."""
    if numba.config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set, but this needs compiled code; unset it")
    options = _USUAL | options
    made = numba.njit(pipeline_class=_EntryCompiler, **options)(function)
    if folder:
        made._cache = _Cache(folder, function, options)
        made.compile = partial(made._cache.in_turn, made.compile)
    return made


class _Translation(NamedTuple):
    signature: Any
    description: Any
    code: Any


class Callee:
    """The kernel as other kernels call it. Constant arguments get no version of their own."""

    def __init__(self, function: Any, options: dict[str, object], folder: Path | None) -> None:
        options = _USUAL | options | {"no_cpython_wrapper": True}
        self._function = function
        self._translator = numba.njit(pipeline_class=_CalleeCompiler, **options)(function)._compiler
        self._cache = folder and _Cache(folder, function, options)
        self._versions: dict[Kinds, _Translation] = {}

    @cached_property
    def numba_type(self) -> Any:
        def call(_: Any, *arguments: Any) -> Any:
            signature, description, code = self._version(tuple(map(types.unliteral, arguments)))

            def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
                context.add_linking_libs([code, *code._linking_libraries])
                return context.call_internal(builder, description, signature, values)

            return signature, emit

        # numba matches a call's arguments against this signature, less its first parameter.
        context = inspect.Parameter("_", inspect.Parameter.POSITIONAL_ONLY)
        parameters = context, *inspect.signature(self._function).parameters.values()
        vars(call)["__signature__"] = inspect.Signature(parameters)
        call.__name__ = self._function.__name__
        made = intrinsic(call)
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(made)

    def share(self, kinds: Kinds) -> None:
        """Translate it into the cache, for another process that is compiling a caller."""
        if not self._cache or kinds in self._versions:  # a lone worker has compiled the caller
            return
        path = self._cache.path(kinds)
        with cache.turn_to_make(path), global_compiler_lock, _quickly():
            signature, description, code = self._translated(kinds)
            description.typemap = description.calltypes = None
            cache.save(path, dumps((signature, description, code.with_callees())))

    def _version(self, kinds: Kinds) -> _Translation:
        if kinds not in self._versions:
            self._versions[kinds] = self._shared(kinds) or self._translated(kinds)
        return self._versions[kinds]

    def _translated(self, kinds: Kinds) -> _Translation:
        result = self._translator.compile(kinds, None)
        return _Translation(result.signature, result.fndesc, result.library)

    def _shared(self, kinds: Kinds) -> _Translation | None:
        content = self._cache and cache.load_when_made(self._cache.path(kinds))
        if not content:
            return None
        signature, description, bitcode = pickle.loads(content)
        code = _CalleeCode.of_bitcode(self._function.__qualname__, bitcode)
        return _Translation(signature, description, code) if signature.args == kinds else None


class _Code(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Optimising the whole module does this too."""
        module.data_layout = self._codegen._data_layout

    def add_linking_library(self, library: Any) -> None:
        """LLVM links only what is already called, so each comes after all its callers."""
        others = [other for other in self._linking_libraries if other is not library]
        self._linking_libraries: list[Any] = [*others, library]


class _CalleeCode(_Code):
    def finalize(self) -> None:
        """Linking and optimising are left to the entry."""
        self._finalized = True

    def with_callees(self) -> bytes:
        whole = self._final_module.clone()
        for library in self._linking_libraries:
            whole.link_in(library._get_module_for_linking(), preserve=True)
        return bytes(whole.as_bitcode())

    @classmethod
    def of_bitcode(cls, name: str, bitcode: bytes) -> Self:
        code = cls(cpu_target.target_context.codegen(), name)
        code._final_module = llvmlite.binding.parse_bitcode(bitcode)
        code.finalize()
        return code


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
        with _quickly():
            return super().compile_extra(function)


@contextmanager
def _quickly() -> Iterator[None]:
    """Remember the type of each `+` or `min` of numbers, for which numba tries all NumPy's rules.

    And collect no garbage: compiling makes millions of objects that live to its end.
    """
    find, was_collecting = types.BaseFunction.get_call_type, gc.isenabled()

    def remembered(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(kind, _SCALARS) for kind in arguments):
            return find(function, context, arguments, keywords)
        key = function, *arguments
        if key not in _signatures:
            _signatures[key] = find(function, context, arguments, keywords)
        return _signatures[key]

    types.BaseFunction.get_call_type = remembered
    gc.disable()
    try:
        yield
    finally:
        types.BaseFunction.get_call_type = find
        if was_collecting:
            gc.enable()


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

    def in_turn(self, compile_or_load: Any, signature: Any) -> Any:
        """Of workers that need the same kernel, one compiles it and the others then load it."""
        with cache.turn_to_make(self.path(signature)):
            return compile_or_load(signature)

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = cache.load(self.path(signature))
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
            cache.save(self.path(signature), content)

    def path(self, signature: Any) -> Path:
        key = repr((self._identity, signature, cpu_target.target_context.codegen().magic_tuple()))
        digest = hashlib.blake2b(key.encode(), digest_size=8).hexdigest()
        return self.cache_path / f"{self._name}-{digest}.nbc"
