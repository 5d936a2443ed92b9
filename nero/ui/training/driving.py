"""The player at the controls of a rover, chasing and shooting at the trainees."""

import pygame

from nero.ui.pilot import Pilot
from nero.ui.training import objects
from nero.ui.training.objects import Item
from nero.ui.training.session import Session
from nero.ui.training.tools import placed


class Driving:
    def __init__(self, session: Session, selected: Item | None) -> None:
        """Take the selected rover, or else any rover, or else a new one."""
        level = session.layout
        rovers = [Item("enemies", n) for n, enemy in enumerate(level.enemies) if enemy.kind == "rover"]
        if rovers:
            item = selected if selected in rovers else rovers[0]
        else:
            level, item = placed(level, "rover", (0.75 * level.size[0], 0.5 * level.size[1]))
            level = objects.changed(level, item, path=())
        session.edit(objects.changed(level, item, armed=True))
        self._session, self._enemies = session, session.layout.enemies
        self.pilot = Pilot()
        self.robot = session.trainer.world.robots_of(item.number)[0]
        session.trainer.drive(self.robot, (0.0, 0.0, False))

    @property
    def interrupted(self) -> bool:
        """An edit of the enemies renumbers their robots."""
        return self._session.layout.enemies != self._enemies

    def handle(self, event: pygame.Event) -> bool:
        return self.pilot.handle(event)

    def steer(self) -> None:
        self._session.trainer.drive(self.robot, self.pilot.action())

    def stop(self) -> None:
        world = self._session.trainer.world
        for enemy in range(len(world.level.enemies)):
            for robot in world.robots_of(enemy):
                self._session.trainer.drive(robot, None)
