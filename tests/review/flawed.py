"""Strong players with one planted flaw."""

from mazekit.strategies.champion.player import Champion

OTHER = {"COIN1": "COIN2", "COIN2": "COIN1", "DICE1": "DICE2", "DICE2": "DICE1"}


class Flawed(Champion):
    """`flaw` is the kind of mistake that it makes. Only `coin2` depends on the distance."""

    def __init__(self, flaw=""):
        super().__init__(effort=0)
        self.flaw = flaw

    def choose_coin(self, state):
        coin = super().choose_coin(state)
        is_near = max(abs(a - b) for a, b in zip(state.pawn, state.target, strict=True)) <= 2
        is_due = self.flaw == OTHER[coin].lower() and (is_near or self.flaw == "coin1")
        self.has_strayed = is_due and state.rng.random() < 0.4
        return OTHER[coin] if self.has_strayed else coin

    def choose_die(self, state, action):
        if self.has_strayed:
            return "DICE2"
        die = super().choose_die(state, action)
        is_due = self.flaw == f"{action.lower()}-die" and state.rng.random() < 0.7
        return OTHER[die] if is_due else die


class RarelyIdle(Champion):
    """For 5,000 queries it only builds, or it wanders and never wins."""

    def __init__(self, idle):
        super().__init__(effort=0)
        self.idle = idle

    def choose_coin(self, state):
        self.is_idle = self.idle and state.queries < 5000
        if not self.is_idle:
            return super().choose_coin(state)
        moves = [state.after(action, way) for action in ("SLIDE", "RAM") for way in "NSWE"]
        may_win = any(after.pawn == state.target for after in moves)
        if self.idle == "loop" or may_win:
            return "COIN2"
        return state.rng.choice(["COIN1", "COIN2"])

    def choose_die(self, state, action):
        if self.is_idle:
            return "DICE1"
        return super().choose_die(state, action)
