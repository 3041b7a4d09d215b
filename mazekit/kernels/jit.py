"""Kernels: functions that numba compiles when they are first needed, and not before.

Loading numba takes about a second, which is more than most small jobs take in plain Python. So
importing a kernel loads nothing, and `interpreted` runs the same source without numba.
"""

import importlib
import os
import sys
import time
from collections.abc import Callable
from functools import cached_property, update_wrapper
from operator import attrgetter
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast

from mazekit.kernels.cache import is_new, kernel_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_COMPILER = "mazekit.kernels.compiler"
_PATIENCE_SECONDS = 0.4
"""What a process may lose by interpreting before it loads the compiler."""

_sources: set[Path] = set()
_seconds_lost = 0.0


class Kernel:
    """Stands for numba's dispatcher, to Python and to other kernels alike."""

    def __init__(self, function: Any, options: dict[str, object]) -> None:
        update_wrapper(self, function)
        self.py_func, self.targetoptions = function, options
        self._source, self._read_at = Path(function.__code__.co_filename), time.time()
        _sources.add(self._source)

    # As a property, a call reaches the dispatcher without running any Python.
    __call__ = property(attrgetter("_for_python"))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._for_python, name)

    def __reduce__(self) -> str:
        return str(self.py_func.__qualname__)

    @cached_property
    def _for_python(self) -> Any:
        folder = kernel_folder(self._source, self._read_at)
        compiler = importlib.import_module(_COMPILER)
        return compiler.dispatcher(self.py_func, self.targetoptions, folder)

    @cached_property
    def _numba_type_(self) -> Any:
        return self._for_kernels.numba_type

    @cached_property
    def _for_kernels(self) -> Any:
        folder = kernel_folder(self._source, self._read_at)
        return importlib.import_module(_COMPILER).Callee(self.py_func, self.targetoptions, folder)

    @cached_property
    def interpreted(self) -> Any:
        code = self.py_func.__code__
        names = _interpreted_names(self.py_func.__globals__, code.co_names)
        return FunctionType(code, names, None, self.py_func.__defaults__, self.py_func.__closure__)


def _interpreted_names(namespace: dict[str, Any], used: tuple[str, ...]) -> dict[str, Any]:
    """Those of the names that are used, with each kernel among them interpreted."""
    names = {name: namespace[name] for name in used if name in namespace}
    for name, value in names.items():
        if isinstance(value, Kernel):
            names[name] = value.interpreted
        elif isinstance(value, ModuleType) and value.__name__.startswith("mazekit."):
            others = tuple(other for other in used if other != name)
            names[name] = SimpleNamespace(**_interpreted_names(vars(value), others))
    return names


def kernel(function: Function) -> Function:
    """Compile on first call. Arithmetic stays strict, so results are the same on every CPU."""
    return compiled()(function)


def no_alloc(function: Function) -> Function:
    """A kernel that makes no arrays, and so is spared the cost of counting references to them.

    LLVM inlines it into its callers.
    """
    return compiled(_nrt=False, forceinline=True)(function)


def no_alloc_noinline(function: Function) -> Function:
    """As `no_alloc`, for one so large that a copy in each caller would slow the compiling."""
    return compiled(_nrt=False, forceinline=False)(function)


def inlined(function: Function) -> Function:
    """A kernel that numba itself inlines: it may take kernels as arguments, and be cached."""
    return compiled(inline="always")(function)


def compiled(**options: object) -> Callable[[Function], Function]:
    """`kernel` with further options for `numba.njit`."""

    def decorate(function: Function) -> Function:
        return cast(Function, Kernel(function, options))

    return decorate


def interpreted(function: Function) -> Function:
    """The kernel, and those that it calls, as plain Python."""
    return cast(Function, cast(Kernel, function).interpreted)


def native(function: Function) -> Function:
    """The kernel's dispatcher, which a hot Python loop calls a little faster than the kernel."""
    return cast(Function, cast(Kernel, function)._for_python)


def share_translation(function: Callable[..., Any], *kinds: object) -> None:
    """Do this callee's part, for these numba types, for a process that compiles its caller."""
    cast(Kernel, function)._for_kernels.share(kinds)


def as_memoryviews(argument: Any) -> Any:
    """For an interpreted kernel: an array, or a named tuple of some. Index a table as `[a][b]`."""
    if isinstance(argument, tuple):
        return type(argument)(*map(as_memoryviews, argument))
    if not hasattr(argument, "ndim") or argument.ndim == 0:
        return argument
    return argument.data if argument.ndim == 1 else [as_memoryviews(row) for row in argument]


def interpreted_as(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """For a kernel whose integers overflow on purpose, which Python's do not."""

    def decorate(function: Function) -> Function:
        cast(Kernel, function).interpreted = plain
        return function

    return decorate


def is_compiler_loaded() -> bool:
    return _COMPILER in sys.modules


def worth_compiling(seconds: float = 0.0) -> bool:
    """Whether to compile a job that would take about this much longer interpreted.

    The jobs of a process add up, so that many small ones come to be compiled too.
    """
    global _seconds_lost
    _seconds_lost += seconds
    is_due = _seconds_lost > _PATIENCE_SECONDS or is_compiler_loaded()
    return is_due and not is_jit_disabled()


def is_jit_disabled() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "").strip() not in ("", "0")


def has_new_kernels() -> bool:
    """Whether a module imported so far was new to the cache, so that compiling lies ahead."""
    return any([is_new(source) for source in sorted(_sources)])  # noqa: C419 (each is noted as seen)
