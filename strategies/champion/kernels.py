"""Decorators for kernels that make no arrays, and so need not count references to them."""

from mazekit.kernels.jit import compiled

outer = compiled(_nrt=False)
"""Python calls it, with arrays."""

inner = compiled(_nrt=False, forceinline=False)
"""Kernels call it, with `unchecked` arrays."""

pasted = compiled(_nrt=False, forceinline=True)
"""An inner kernel that LLVM pastes into its callers."""
