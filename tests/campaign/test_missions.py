from nero.campaign.mission import shipped_missions
from nero.campaign.proof import play_through


def test_each_solution_wins_and_doing_nothing_loses():
    stars = {
        mission.key: (mission.stars_for(idle.score), min(1, mission.stars_for(solved.score)))
        for mission, idle, solved in play_through(shipped_missions(), seed=1)
    }
    assert stars == {mission.key: (0, 1) for mission in shipped_missions()}
