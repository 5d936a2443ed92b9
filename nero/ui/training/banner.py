"""The strip above the training field: the goal, how many meet it, and the way back to a battle."""

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Canvas, Label, Panel
from nero.ui.training.goal import describe_goal
from nero.ui.training.workbench import Workbench


def banner(screen: Workbench, box: Box) -> None:
    trainer = screen.session.trainer
    if screen.defeat:
        series, _ = screen.defeat
        tip = f"Fight {series.names[1]} again in {series.level.name}, with the team as it is now."
        Button(screen, box.cut_right(96), "Rematch", screen.rematch, tip, style="primary")
    row = Panel(screen, box).box.inset(theme.PADDING, 0)

    def count() -> str:
        return "" if trainer.passing is None else f"{trainer.passing} / {trainer.population_size}"

    def draw_bar(painter: Painter, bar: Box) -> None:
        if trainer.pass_rate is not None:
            painter.bar(bar.middle(bar.w, 6), trainer.pass_rate)

    def goal() -> str:
        run = screen.session.plan
        stage = f"Stage {run.stage + 1} of {len(run.levels)}: " if run else ""
        if run and (spell := trainer.spell):
            count = f"{len(spell.battles):,} of {run.plan.stages[run.stage].battles:,}"
            return f"{stage}sparring, battle {count}, against {spell.terms.title}"
        level = trainer.level
        return stage + (level.name if level.name and not level.goal else describe_goal(level))

    tip = "How many of the team would pass an exam now. Brains that are still on trial are not counted."
    widest = screen.app.painter.text_width(" / ".join([str(trainer.population_size)] * 2), bold=True)
    if trainer.level.goal:
        Label(screen, row.cut_right(widest + theme.GAP), count, theme.GOOD, bold=True, align="right", tip=tip)
        Canvas(screen, row.cut_right(row.w * 2 // 5), draw_bar, tip=tip)
    Label(screen, row, goal, bold=True, tip=goal)
