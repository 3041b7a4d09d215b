"""The templates. Everything put into one is escaped, so names stay text."""

import base64
import json
import pickle
import re
from contextlib import suppress
from importlib import resources
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from mazekit.errors import counted, plain_output, printable
from mazekit.files import cache_folder
from mazekit.game import words
from mazekit.tournaments.analysis.figures import amount
from mazekit.version import VERSION

MOST_PAGE_BYTES = 2_000_000

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT_RUN = re.compile(f"[{_RIGHT_TO_LEFT}](?:[ {_RIGHT_TO_LEFT}]*[{_RIGHT_TO_LEFT}])?")


def _in_typed_order(text: str) -> Markup:
    """Hebrew or Arabic words would otherwise pull the numbers and signs near them out of order."""
    return Markup(_RIGHT_TO_LEFT_RUN.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


def script_json(value: object) -> Markup:
    """JSON that cannot end the script element that holds it."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))


def _scripts(main: str) -> Markup:
    """Run one of the modules in `scripts/`. An import map holds them all, so a page is one file."""
    imports = {
        file.name.removesuffix(".js"): "data:text/javascript;charset=utf-8;base64,"
        + base64.b64encode(file.read_bytes()).decode()
        for file in sorted(resources.files(__package__).joinpath("scripts").iterdir(), key=str)
    }
    tags = '<script type="importmap">{}</script>\n<script type="module">import {};</script>'
    return Markup(tags).format(script_json({"imports": imports}), script_json(main))


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling them takes a fifth of a short run. A cache that fails must not cost the page."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


_TEMPLATES = jinja2.Environment(
    bytecode_cache=_CompiledTemplates(
        str(cache_folder().absolute() / f"maze-templates-{VERSION}-{jinja2.__version__}")
    ),
    loader=jinja2.FileSystemLoader(sorted(Path(__file__).parents[1].glob("*/templates"))),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    in_typed_order=_in_typed_order,
    printable=printable,
    plain_output=plain_output,
    script_json=script_json,
    commas="{:,}".format,
)
_TEMPLATES.globals.update(words=words, amount=amount, counted=counted, scripts=_scripts)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
