"""The game as a Gymnasium environment, and the way back from a policy. See docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

from mazekit.gym.policy import as_strategy

if TYPE_CHECKING:
    from mazekit.gym.environments import CoinsEnv, CoinsVectorEnv

__all__ = ["CoinsEnv", "CoinsVectorEnv", "as_strategy"]

# Imported on first use, so that a worker without Gymnasium can still play a policy.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'mazekit.gym' has no attribute {name!r}")
        try:
            from gymnasium.vector import AutoresetMode  # noqa: F401
        except ImportError:
            raise ImportError(
                "the environment needs Gymnasium 1.1 or later; "
                'install it from the checkout with: pip install ".[gym]"'
            ) from None
        return getattr(importlib.import_module("mazekit.gym.environments"), name)
