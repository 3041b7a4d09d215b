"""Saying how two runs' terms differ, when their results must not be mixed or compared."""

from collections.abc import Iterator, Mapping, Sequence

from mazekit.game.seeds import shown_seed

_MOST_NAMED = 5


def setting_differences(before: Mapping[str, object], now: Mapping[str, object]) -> Iterator[str]:
    for key, value in now.items():
        if before.get(key) != value:
            words = f"{key.replace('_', ' ')} ({key})" if "_" in key else key
            values = before.get(key), value
            old, new = (shown_seed(int(str(each))) for each in values) if key == "seed" else values
            was, is_now = ("were", "are now") if words.endswith("s") else ("was", "is now")
            yield f"the {words} {was} {old} and {is_now} {new}"


def board_differences(before: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    """Both map names to digests. A renamed board is no difference."""
    old_digests, new_digests = set(before.values()), set(now.values())
    gone = [name for name, digest in before.items() if digest not in new_digests]
    fresh = [name for name, digest in now.items() if digest not in old_digests]
    changed = [name for name in now if before.get(name, now[name]) != now[name]]
    for what, names in (
        ("changed", changed if gone or fresh else []),
        ("missing", [name for name in gone if name not in now]),
        ("new", [name for name in fresh if name not in before]),
    ):
        if names:
            yield f"boards {what}: {listed(names)}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more
