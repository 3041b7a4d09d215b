"""`maze gen --kind adversarial`"""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mazekit.cli.output.boards import BoardOutput
from mazekit.errors import InputError, printable
from mazekit.files import STDIN, write_text
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.generators.kinds import generate
from mazekit.generators.stream import Stream
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, parse_entrant
from mazekit.players.hosting.builtin_runner import CompiledRunner
from mazekit.progress import ProgressBar
from mazekit.tournaments.adversarial.arena import Arena, Difficulty
from mazekit.tournaments.adversarial.search import Budget, Search
from mazekit.tournaments.adversarial.shrinking import Shrinker
from mazekit.tournaments.adversarial.trials import Failure
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.probing import checked_apart
from mazekit.tournaments.reports.wording import amount, interval
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.setup.yaml_file import yaml_text

_FORMAT = 1
# By what a query costs each sort of player, so that a search takes minutes at most.
_COMPILED_BUDGET = Budget(100_000)
_PLANNER_BUDGET = Budget(10_000, queries=1_500_000)
_USERS_BUDGET = Budget(10_000, queries=20_000_000)
_BUDGET_PER_FRESH_GAME = 20
_FEWEST_FRESH_GAMES = 50
_FRESH_GAMES_AFTER_FAILURE = 10


def search_boards(
    sizes: Mapping[str, int],
    seed: int,
    output: BoardOutput,
    *,
    against: str | None,
    regret: str | None,
    budget: int | None,
    from_random: bool | None,
    jobs: int | None,
    **limit_flags: Any,
) -> None:
    """`sizes` has each wanted board's name and size."""
    if against is None:
        raise InputError("--kind adversarial needs --against STRATEGY")
    if against == regret:
        raise InputError("--regret needs another strategy than --against")
    limits = Settings(**limit_flags).limits
    samples = [generate("random", size) for size in set(sizes.values())]
    with ProgressBar("game") as bar:
        entrants = checked_apart([parse_entrant(s) for s in (against, regret) if s], samples, bar)
        output.claim(list(sizes))
        with LocalPool(jobs) as pool:
            victim, rival = entrants[0], entrants[1] if regret else None
            games, queries = Budget(budget) if budget else min(map(_default_budget, entrants))
            scores = Budget(max(1, games // len(entrants)), queries)
            hunt = _Hunt(output, bar, scores, bool(from_random))
            arena = Arena(victim, rival, seed, limits, pool)
            for index, (name, size) in enumerate(sizes.items()):
                hunt.find(arena, name, size, Stream("search", size, seed, index))


def _default_budget(entrant: Entrant) -> Budget:
    if not isinstance(entrant, BuiltinEntrant):
        return _USERS_BUDGET
    is_compiled = isinstance(entrant.runner(Limits()), CompiledRunner)
    return _COMPILED_BUDGET if is_compiled else _PLANNER_BUDGET


@dataclass
class _Hunt:
    output: BoardOutput
    bar: ProgressBar
    budget: Budget
    from_random: bool
    found: list[Board] = field(default_factory=list)

    def find(self, arena: Arena, name: str, size: int, stream: Stream) -> None:
        total = self.budget.games
        search = Search(
            size, arena, stream, self.budget, from_random=self.from_random, unlike=self.found
        )
        arena.on_progress = lambda: self.bar.update(min(int(search.spent), total), total)
        best: Board | Failure | None = None
        shrinker = None
        try:
            best = search.run()
            fresh_games = max(
                _FEWEST_FRESH_GAMES, int(total / search.price) // _BUDGET_PER_FRESH_GAME
            )
            if isinstance(best, Failure):
                self.bar.note(f"{name}: found a game that it loses; shrinking the board.")
                best = (shrinker := Shrinker(best, arena)).run()
                fresh_games = _FRESH_GAMES_AFTER_FAILURE
        except KeyboardInterrupt:
            if kept := shrinker.smallest if shrinker else best or search.best:
                self._save(arena, name, kept)
                self.bar.note(f"{name}: kept the best board so far, not measured on fresh dice.")
            raise
        board, facts = self._save(arena, name, best)
        own, usual = arena.difficulty(board, fresh_games), arena.usual_difficulty(size, fresh_games)
        self.bar.note(f"{name}: {_in_words(own)}\n  random boards of its size: {_in_words(usual)}")
        self._save_facts(name, {**facts, "board": _as_data(own), "random_boards": _as_data(usual)})

    def _save(self, arena: Arena, name: str, best: Board | Failure) -> tuple[Board, dict[str, Any]]:
        board = best.board if isinstance(best, Failure) else best
        self.found.append(board)
        self.output.write(name, board.text())
        rival = arena.rival.spec if arena.rival else None
        facts: dict[str, Any] = {"against": arena.victim.spec, "regret": rival, "seed": arena.seed}
        if isinstance(best, Failure):
            result, command = best.result, self._replay(arena, name, best.repeat)
            told = {"outcome": str(result.outcome), "message": result.message, "replay": command}
            facts["failure"] = {**told, "stderr": printable(result.stderr)}
            blocks = "".join(board.rows).count("#")
            self.bar.note(f"{name}: {result.outcome} with {blocks} blocks: {result.message}")
            self.bar.note(f"  replay: {command}")
        self._save_facts(name, facts)
        return board, facts

    def _save_facts(self, name: str, facts: dict[str, Any]) -> None:
        if path := self.output.path(name, ".yaml"):
            write_text(path, yaml_text({"format": _FORMAT, **facts}))

    def _replay(self, arena: Arena, name: str, repeat: int) -> str:
        usual = Limits().as_settings()
        changed = {k: v for k, v in arena.limits.as_settings().items() if v != usual[k]}
        options = {"strategy": arena.victim.spec, "seed": arena.seed, "repeat": repeat, **changed}
        words = [str(word) for k, v in options.items() for word in (f"--{k.replace('_', '-')}", v)]
        return shlex.join(["maze", "play", str(self.output.path(name) or STDIN), *words])


def _in_words(difficulty: Difficulty) -> str:
    def figure(estimate: Estimate) -> str:
        return f"{amount(estimate.value)} (95% interval {interval(estimate.low, estimate.high)})"

    regret = f", regret {figure(difficulty.regret)}" if difficulty.regret else ""
    lost = f", {difficulty.lost:,} of them lost" if difficulty.lost else ""
    games = f"{difficulty.games:,} games with fresh dice"
    return f"mean queries {figure(difficulty.queries)}{regret} in {games}{lost}"


def _as_data(difficulty: Difficulty) -> dict[str, Any]:
    estimates = {"mean_queries": difficulty.queries, "regret": difficulty.regret}
    figures = {key: estimate._asdict() for key, estimate in estimates.items() if estimate}
    return {"games": difficulty.games, "lost": difficulty.lost, **figures}
