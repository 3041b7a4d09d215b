"""`maze` and its subcommands. Each is imported only when it is run."""

import importlib
import pkgutil
import sys
from typing import Any

import click

from mazekit.cli.exits import BAD_INPUT, INTERRUPTED, failure_message
from mazekit.errors import InputError, printable, unknown
from mazekit.version import VERSION

_FIRST_IN_HELP = (
    *("init", "tournament", "play", "compare", "duel", "tune", "review", "runs", "replay"),
    *("gen", "list", "judge", "bot", "export", "solve"),
)


class LazyGroup(click.Group):
    """Its commands are the modules of a package, each with a `command`."""

    def __init__(self, *arguments: Any, package: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        names = [module.name.replace("_", "-") for module in modules]
        return sorted(names, key=lambda name: (*_FIRST_IN_HELP, name).index(name))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self._command(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            raise unknown("command", args[0], names)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """With whole summaries, which click would cut at the end of the line."""
        names = self.list_commands(ctx)
        rows = [(name, self._command(name).get_short_help_str(200)) for name in names]
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def _command(self, name: str) -> click.Command:
        module = importlib.import_module(f"{self._package}.{name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Catches all that click would end with exit 1, which here means "the answer is no"."""
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            error.message = printable(error.message)  # type: ignore[misc,unused-ignore]
            raise
        except (InputError, OSError, EOFError) as error:
            click.echo(f"Error: {failure_message(error)}", err=True)
            sys.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(INTERRUPTED)


@click.group(
    cls=LazyGroup,
    package="mazekit.cli.commands",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="maze")
def maze() -> None:
    """Boards, players, a judge and tournaments for "Game with coins"."""
