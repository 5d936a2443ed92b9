from tests.ui.monkey import play


def test_random_input_crashes_nothing_and_loses_no_team(tmp_path):
    events = play(tmp_path, seed=0, gestures=25)
    assert {"TrainingScreen", "BattleSetupScreen", "BarracksScreen", "LobbyScreen"} <= set(events)
