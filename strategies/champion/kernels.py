"""Decorators for kernels that make no arrays. Each spares the compiler work that is not needed."""

from mazekit.kernels.jit import compiled

outer = compiled(_nrt=False, no_cfunc_wrapper=True)
"""Python may call it."""

inner = compiled(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True)
"""Only kernels may call it; a call from Python would crash."""

pasted = compiled(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True, forceinline=True)
"""An inner kernel that LLVM pastes into its callers."""
