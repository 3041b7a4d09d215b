"""The gate's verdict, as the terminal shows it."""

from mazekit.errors import printable
from mazekit.tournaments.analysis.regression import GateVerdict


def gate_text(verdict: GateVerdict) -> str:
    lines = [verdict.heading, *verdict.lines]
    if verdict.renewal:
        lines += [verdict.renewal.reason, f"  {verdict.renewal.command}"]
    return printable("\n".join(lines))
