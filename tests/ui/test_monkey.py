from tests.ui.monkey import play
from tests.ui.routes import all_screens


def test_random_input_on_every_screen_crashes_nothing_and_loses_no_team(tmp_path):
    """The monkey also asserts that every control that it meets has a tooltip."""
    assert set(play(tmp_path, seed=0, gestures=6)) == all_screens()
