"""`maze list`"""

import click

from mazekit.generators.kinds import GEN_ONLY_KINDS, KINDS
from mazekit.generators.suites import SUITES
from mazekit.strategies.builtins import BUILTINS


@click.command("list")
def command() -> None:
    """Show the strategies, board kinds and suites."""
    rows = [("strategy", name, builtin.summary) for name, builtin in BUILTINS.items()]
    rows.append(("strategy", "human", "you choose each coin and die (maze play only)"))
    rows += [("kind", name, kind.summary) for name, kind in KINDS.items()]
    rows += [("kind", name, summary) for name, summary in GEN_ONLY_KINDS.items()]
    rows.append(("kind", "FILE.py:NAME", "a generator of your own"))
    rows += [("suite", name, suite.summary) for name, suite in SUITES.items()]
    for what, name, summary in rows:
        click.echo(f"{what:<9} {name:<14} {summary}")
