"""The use of numba, with all that is private to it but the vectors of `vectors.py`.

That is: the option `_nrt`, a dispatcher's `_cache`, what turns compiled code into bytes and back,
and the attributes that `jit.Kernel` passes on. tests/kernels/test_compiler.py tries each.
"""

import hashlib
import pickle
import sys
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from mazekit.errors import InputError
from mazekit.kernels import cache
from mazekit.signals import deferred_signals

_SETTINGS = "BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "ENABLE_AVX"
"""Those of numba's environment variables that change the code."""


def dispatcher(
    function: Any, options: dict[str, object], for_python: bool, folder: Path | None
) -> Any:
    """One that only kernels call needs no wrapper for Python, which is slow to compile."""
    if numba.config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set, but this needs compiled code; unset it")
    usual = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    options = {**usual, **options, "no_cpython_wrapper": not for_python}
    made = numba.njit(**options)(function)
    if folder:
        made._cache = _Cache(folder, function, options)
    return made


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
