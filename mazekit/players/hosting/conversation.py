"""A game's messages to a program, with each line of its standard error put down to a query.

A query runs from the judge's line with the pawn's position until the program waits for the next
such line. Two pipes keep no order between them, so where every line is kept, that line is held
back until the program has nothing left to do.
"""

import os
import time

from mazekit.game.recording import Recording
from mazekit.players.hosting.child import Child
from mazekit.players.hosting.family import is_at_rest

_PATIENCE_SECONDS = 2.0
_QUICK_LOOKS = 20
_MOST_SILENT_QUERIES = 10_000


class Conversation:
    def __init__(self, child: Child, recording: Recording) -> None:
        self._child, self._choices = child, recording.choices
        self._holds_back = recording.stderr is not None
        child.stderr.start_game(recording)

    def ask(self, message: bytes) -> bytes:
        if len(self._choices) != self._child.stderr.query:
            message = self.close_query(message)
        return self._child.link.ask(message)

    def close_query(self, reply: bytes) -> bytes:
        """Returns what is left to send of the reply to a die."""
        log = self._child.stderr
        if self._holds_back and log.query - log.query_of_burst < _MOST_SILENT_QUERIES:
            last_line = reply.rfind(b"\n", 0, -1) + 1
            self._child.link.send(reply[:last_line])
            self.hear_out()
            reply = reply[last_line:]
        log.query = len(self._choices)
        return reply

    def hear_out(self) -> None:
        """Wait until it has read all and sleeps. One that never does is not waited for again."""
        if not self._holds_back:
            return
        child, started, looks = self._child, time.monotonic(), 0
        while child.link.has_unread_input() or not is_at_rest(child.pid):
            child.read_stderr()
            if time.monotonic() > started + _PATIENCE_SECONDS or child.has_ended():
                self._holds_back = False
                break
            if (looks := looks + 1) < _QUICK_LOOKS:
                os.sched_yield()
            else:
                time.sleep(0.0005)
        child.read_stderr()
        child.meter.excuse(time.monotonic() - started)
