"""The YAML config file of a tournament. Its paths start from its own folder."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from mazekit.errors import InputError, unknown
from mazekit.files import MEGABYTE, source_name
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, named_entrant, parse_entrant
from mazekit.players.sources.languages import LANGUAGES, Language, changed_language
from mazekit.tournaments.setup.settings import FIELD_OF_FLAG, KEYS, BuildStep, Settings
from mazekit.tournaments.setup.yaml_file import read_nodes

MAX_CONFIG_BYTES = MEGABYTE
_PLAYER_KEYS = "solution", "strategies", "languages", "build"
_KEYS = [*_PLAYER_KEYS, *(name for name, key in KEYS.items() if key.is_in_configs)]
_EXTENSION_OF = {"python": "py", "rust": "rs", "kotlin": "kt", "javascript": "js"}
_AS_THE_FLAG = {"strategy": "strategies", **FIELD_OF_FLAG}


def read_config(path: Path) -> Settings:
    root = read_nodes(path, MAX_CONFIG_BYTES)
    if root is None:
        raise InputError(f"{source_name(path)}: this config is empty; expected `key: value` lines")
    config = _Config(path)
    values = {key: config.value(key, node) for key, node in config.keys(root, _KEYS).items()}
    if solution := values.get("solution"):
        others = [each for each in values.get("strategies") or () if each != solution]
        values["strategies"] = solution, *others
    with_inputs = tuple(each for each in values.get("strategies") or () if each.inputs)
    return Settings(**values, with_inputs=with_inputs or None)


class _Config:
    def __init__(self, path: Path) -> None:
        self._name, self._folder = source_name(path), path.parent

    @contextmanager
    def _at(self, node: yaml.Node, subject: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            line = node.start_mark.line + 1
            raise InputError(f"{self._name}, line {line}: {subject}{error}") from None

    def keys(self, node: yaml.Node, known: Collection[str]) -> dict[str, yaml.Node]:
        with self._at(node):
            if not isinstance(node, yaml.MappingNode):
                raise InputError("expected `key: value` lines (a board file goes after --boards)")
            if any(key.value == "leaderboard" for key, _ in node.value):
                raise InputError("this is a run's result, not a config; it goes after --baseline")
        found: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            with self._at(key_node):
                key = _text(key_node).replace("-", "_")
                key = key if key in known else _AS_THE_FLAG.get(key, key)
                if key not in known:
                    raise unknown("key", key, known)
                if key in found:
                    raise InputError(f"{key} is given twice")
            found[key] = value
        return found

    def value(self, key: str, node: yaml.Node) -> Any:
        if node.tag.endswith(":null"):
            return None
        if key == "strategies":
            return tuple(self._entrant(item) for item in self._items(key, node))
        if key == "solution":
            return self._entrant(node)
        if key == "languages":
            return {**LANGUAGES, **dict(self._languages(node))}
        if key == "build":
            with self._at(node, "build: "):
                return BuildStep(_text(node), self._folder)
        if KEYS[key].is_repeatable:
            return tuple(self._read(key, item) for item in self._items(key, node))
        return self._read(key, node)

    def _read(self, key: str, node: yaml.Node) -> object:
        with self._at(node, f"{key}: "):
            is_list = isinstance(node, yaml.SequenceNode) and KEYS[key].takes_list
            if not (given := [_text(item) for item in node.value] if is_list else _text(node)):
                raise InputError("it is empty")
            return KEYS[key].value(given, self._folder)

    def _items(self, key: str, node: yaml.Node) -> list[yaml.Node]:
        items: list[yaml.Node] = node.value if isinstance(node, yaml.SequenceNode) else [node]
        with self._at(node):
            if not items:
                raise InputError(f"{key} is empty")
        return items

    def _entrant(self, node: yaml.Node) -> Entrant:
        parts = {"strategy": node}
        if isinstance(node, yaml.MappingNode):
            parts = self.keys(node, ("name", "strategy", "inputs"))
        with self._at(node):
            if "strategy" not in parts:
                raise InputError(
                    f"an entrant with `{next(iter(parts), 'name')}` also needs a `strategy`"
                )
            if "name" in parts:
                entrant = parse_entrant(
                    _text(parts["strategy"]), _text(parts["name"]), self._folder
                )
            else:
                entrant = named_entrant(_text(parts["strategy"]), self._folder)
        if "inputs" not in parts:
            return entrant
        items = self._items("inputs", parts["inputs"])
        with self._at(parts["inputs"]):
            if isinstance(entrant, BuiltinEntrant):
                raise InputError(
                    f"`inputs` is for a player of your own, and {entrant.spec} is a built-in"
                )
            return replace(entrant, inputs=tuple(map(_text, items)))

    def _languages(self, node: yaml.Node) -> Iterator[tuple[str, Language]]:
        with self._at(node, "languages: "):
            if not isinstance(node, yaml.MappingNode):
                raise InputError("expected an extension, such as `cpp:`, with its commands below")
        for key, commands in node.value:
            with self._at(key, "languages: "):
                extension = _text(key).removeprefix(".").lower()
                if extension in _EXTENSION_OF:
                    raise InputError(
                        f"write the extension {_EXTENSION_OF[extension]}, not {extension}"
                    )
                if not isinstance(commands, yaml.MappingNode):
                    raise InputError(f"{extension} needs `build:` or `run:` below it")
            parts = self.keys(commands, ("build", "run", "debug"))
            with self._at(commands, f"languages: {extension}: "):
                texts = {name: _text(part) for name, part in parts.items()}
                build, run = texts.get("build"), texts.get("run")
                language = changed_language(extension, build, run, texts.get("debug", ""))
            yield extension, language


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise InputError("expected a single value, not a list or a mapping")
    if "\0" in node.value:
        raise InputError("a value may not contain a zero byte")
    return str(node.value)
