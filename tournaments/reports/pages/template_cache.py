"""Compiled templates on disk, since compiling them takes a fifth of a short run."""

import contextlib
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from mazekit.files import cache_folder
from mazekit.kernels import cache


class TemplateCache(jinja2.BytecodeCache):
    """Unlike Jinja's own, it shrugs off a damaged file and a folder that cannot be written."""

    def load_bytecode(self, bucket: Bucket) -> None:
        if content := cache.load(_file_of(bucket)):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            _file_of(bucket).parent.mkdir(parents=True, exist_ok=True)
            cache.save(_file_of(bucket), bucket.bytecode_to_string())


def _file_of(bucket: Bucket) -> Path:
    """The options and filters in rendering.py are compiled in too."""
    options = Path(__file__).with_name("rendering.py").stat().st_mtime_ns
    return cache_folder() / "templates" / f"{bucket.key}-{jinja2.__version__}-{options}"
