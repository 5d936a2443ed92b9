"""What the Garrison screen holds: a team, its training, and the game on show."""

import secrets
import time

from nero.arena.team import Team
from nero.chance import make_rng
from nero.files.autosave import Autosave
from nero.files.library import Library
from nero.garrison.board import direction_to
from nero.garrison.exam import idle_pillage
from nero.garrison.game import STAY, TURNS
from nero.garrison.play import OWN_CHOICE, Table
from nero.training.garrison import GarrisonTrainer

TICKS_PER_TURN = 8
_PAUSE_TICKS = 75  # Between one game and the next.
_TRAINING_PER_FRAME = 0.012  # Seconds.
_ROUNDS_PER_AUTOSAVE = 100


class Sitting:
    def __init__(self, library: Library, team: Team | None) -> None:
        """With no team, random brains start learning at once."""
        self.trainer = GarrisonTrainer(team, seed=secrets.randbelow(2**31))
        self.name = team.name if team else library.free_team_name("Guards")
        self.training, self.by_chance, self.unsaved = team is None, True, False
        self.posts: dict[int, int] = {}  # The cell that the player has sent a robot to.
        self.last_result: float | None = None  # Of the game before, in percent of the idle.
        self._library, self._autosave, self._autosaved_round = library, Autosave(library), 0
        self._table = Table(self.trainer.learner.team[:1], self.trainer.seed)
        self.game = self._table.game
        self.new_map()

    @property
    def over(self) -> bool:
        return bool(self.game["turn"] == TURNS)

    @property
    def blend(self) -> float:
        """How far the pieces have come from where they were on the turn before."""
        return min((self._ticks + 1) / TICKS_PER_TURN, 1.0)

    def new_map(self) -> None:
        layout = make_rng(secrets.randbelow(2**63))
        self.idle_pillage, self._ticks = idle_pillage(layout), 0
        self._table.begin(layout)
        self.before = self.game.copy()
        self.posts.clear()

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            self._ticks += 1
            if self._ticks >= (_PAUSE_TICKS if self.over else TICKS_PER_TURN):
                self.next_turn()

    def next_turn(self) -> None:
        if self.over:
            self.new_map()
            return
        table, self.before, self._ticks = self._table, self.game.copy(), 0
        if (best := self.trainer.learner.team[0]) is not table.networks.genomes[0]:
            table.networks.put(0, best)
        table.player["orders"] = OWN_CHOICE
        for robot, post in self.posts.items():
            cell = int(self.game["robots"][robot])
            table.player["orders"][robot] = STAY if cell == post else direction_to(cell, post)
        pillage = table.play(0, self.by_chance, turns=1)
        if self.over:
            self.last_result = 100 * pillage / self.idle_pillage

    def train(self) -> None:
        """For a part of one frame."""
        trainer, until = self.trainer, time.perf_counter() + _TRAINING_PER_FRAME
        trainer.evaluator.sharpening, self.unsaved = self.by_chance, True
        while time.perf_counter() < until:
            trainer.step()
        if len(trainer.readings) >= self._autosaved_round + _ROUNDS_PER_AUTOSAVE:
            self.keep_safe()

    def keep_safe(self) -> None:
        self._autosaved_round, self.unsaved = len(self.trainer.readings), True
        self._autosave.write(self.trainer.team(self.name))

    def save(self, name: str, overwrite: bool) -> None:
        self._library.save_team(self.trainer.team(name), overwrite)
        self.name, self.training = name, False
        self.forget_changes()

    def forget_changes(self) -> None:
        self.unsaved = False
        self._autosave.discard()

    def close(self) -> None:
        if self.unsaved:
            self.keep_safe()
        self._autosave.close()
