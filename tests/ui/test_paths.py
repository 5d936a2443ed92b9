"""No screen leaves anything behind that changes the next visit."""

from nero.ui.menu import MainMenu
from nero.ui.training.screen import TrainingScreen


def test_a_path_through_the_screens_behaves_the_second_time_as_the_first(driver):
    menu = driver.open(MainMenu(driver.app))

    def tour():
        seen = []
        for entry in ("Battle", "Tournament", "Replays", "Settings"):
            driver.click(entry)
            seen.append([widget.caption for widget in driver.screen.widgets])
            driver.press("Esc")
            assert driver.screen is menu
        training = driver.open(TrainingScreen(driver.app, seed=1))
        driver.train(12)
        robots = training.session.trainer.world.robots
        seen += [training.session.level, {name: robots[name].tobytes() for name in robots.dtype.names}]
        driver.slide("Approach enemy", -50)
        driver.app.close(training)
        return seen

    assert tour() == tour()
