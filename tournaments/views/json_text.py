"""Results as the JSON that `--json` prints."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

_FORMAT = 1


def json_text(result: Any) -> str:
    """A dataclass or named tuple, with a `format` key. An unbounded number is `null`."""
    return json.dumps({"format": _FORMAT, **_plain(result)}, indent=2)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return _plain(vars(value))
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, dict):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
