"""Making `gymnasium.make("mazekit:Coins-v0")` work, whichever of the two is imported first.

Gymnasium only imports `mazekit` before it looks the name up, and it is too slow to import here.
"""

import sys
from types import ModuleType
from typing import Any

_GYMNASIUM, _ID = "gymnasium", "Coins-v0"


def register_environment() -> None:
    """Now if Gymnasium is loaded, and else as soon as it is."""
    if gymnasium := sys.modules.get(_GYMNASIUM):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _Watcher())


def _register(gymnasium: Any) -> None:
    if _ID not in gymnasium.registry and hasattr(gymnasium.vector, "AutoresetMode"):  # 1.1 or later
        gymnasium.register(
            _ID,
            entry_point="mazekit.gym:CoinsEnv",
            vector_entry_point="mazekit.gym:CoinsVectorEnv",
        )


class _Watcher:
    """Finds Gymnasium as the other finders do, and registers once its module has run."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != _GYMNASIUM:
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _Watcher))
        spec: Any = next(filter(None, (f.find_spec(name, path, target) for f in others)), None)
        if spec and spec.origin:
            run = spec.loader.exec_module

            def run_and_register(module: ModuleType) -> None:
                run(module)
                if module.__name__ == _GYMNASIUM:  # a zip file's loader serves many modules
                    _register(module)

            spec.loader.exec_module = run_and_register
        return spec
