"""The templates. Everything put into one is escaped, so names stay text."""

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mazekit.tournaments.reports.pages"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
