from nero.arena.team import Team
from nero.evolution.genome import make_genome
from nero.files.library import Library
from nero.scoring.exam import examine
from nero.scoring.skills import SkillCard, standard_skills


def finished_card(team):
    card = SkillCard(team, standard_skills(Library()))
    while not card.done:
        card.step()
    return card


def test_the_card_agrees_with_the_exams():
    library = Library()
    team = library.team("rookies")
    card = finished_card(team)
    assert card.passed["Seek"] == examine(team, library.level("seek")).passed > 0
    assert card.passed["Wall"] == examine(team, library.level("wall")).passed


def test_standing_still_earns_nothing_and_a_large_team_sends_fifty():
    card = finished_card(Team("Statues", (make_genome([]),) * 200))
    assert card.robots == 50
    assert list(card.passed.values()) == [0] * 7
