import random

import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Rewards, Variation, Wall, Zone
from nero.arena.rulebook import STANDARD
from nero.arena.situation import COLOURS, WORDS
from nero.arena.team import Team
from nero.errors import NeroError
from nero.evolution.genome import FIRST_OUTPUT, check_genome
from nero.evolution.methods import METHODS
from nero.evolution.settings import PAPER, Settings
from nero.files.teams import read_team, write_team
from nero.scoring.exam import examine
from nero.scoring.rewards import COMPONENTS
from nero.teaching.lessons import Lesson
from nero.training.trainer import MAX_ROBOTS, MILESTONE_BRAINS, Trainer
from tests.arena.scenes import brain, homing

SECOND, LIFE, MINUTE = 30, 300, 1800
SEEK = Level(
    factory=(30, 60),
    rewards=Rewards(approach_enemy=1),
    goal=Goal(reach="enemy", seconds=10),
    enemies=(Enemy("target", (80, 60)),),
)
BUSY = replace(
    SEEK,
    walls=(Wall((55, 50), (55, 70)),),
    enemies=(Enemy("turret", (70, 80), 225), Enemy("rover", (70, 40), route="circle")),
)
NO_BREEDING = Settings(minimum_age=0.5, young_share=0.01)  # For a while.
MIXED = Team("Mixed", (brain(), homing("enemy"), brain(), brain(turn={"bias": 9})))


def genes(genomes):
    return [genome.tolist() for genome in genomes]


def outcome(trainer):
    return genes(trainer.team("").brains), trainer.frame().figures.tolist(), trainer.births, trainer.passing


def trained(level, ticks, team=None, **options):
    trainer = Trainer(level, team, **options)
    trainer.run(ticks)
    return trainer


def ranks(trainer):
    return [trainer.report(robot).rank for robot in range(trainer.world.crew_size)]


def check_team(trainer):
    brains = trainer.team("").brains
    assert len(brains) == trainer.world.crew_size + trainer.settings.spare_brains
    for genome in brains:
        check_genome(genome, len(STANDARD.input_names), len(STANDARD.output_names))


@pytest.mark.parametrize("seed", range(3))
def test_seek_is_learned_within_four_game_minutes(seed):
    trainer = Trainer(SEEK, seed=seed)
    assert examine(trainer.team(""), SEEK).passed < 15
    trainer.run(4 * MINUTE)
    assert examine(trainer.team(""), SEEK).passed >= 45


def test_a_saved_team_and_a_merged_one_go_on_learning(tmp_path):
    brains = ()
    for seed in range(2):
        write_team(
            trained(SEEK, MINUTE, seed=seed, settings=Settings(add_node=0.5)).team("A"), tmp_path / "a"
        )
        brains += read_team(tmp_path / "a").brains[:10]
    level = Level(rewards=Rewards(approach_flag=1), goal=Goal(reach="flag"), flags=(Flag((70, 80)),))
    trainer = Trainer(level, Team("Merged", brains, trained_seconds=60))
    assert examine(trainer.team(""), level).passed < 15
    trainer.run(4 * MINUTE)
    check_team(trainer)
    assert examine(trainer.team(""), level).passed >= 40
    assert trainer.team("").trained_seconds == 300


def test_a_seed_fixes_the_result_however_the_run_is_cut_up_or_watched():
    watched, rng = Trainer(BUSY, seed=3), random.Random(0)
    while watched.world.tick < 2 * LIFE:
        watched.run(rng.choice((0, 1, 1, 7, 40)))
        watched.report(rng.randrange(50)), watched.team(""), watched.frame(), watched.snapshot()
        watched.world.inputs(0), watched.world.activity(0)
    assert outcome(watched) == outcome(trained(BUSY, watched.world.tick, seed=3))
    assert outcome(watched) != outcome(trained(BUSY, watched.world.tick, seed=4))


def test_a_step_is_one_tick():
    assert trained(SEEK, 1).frame().tick == 1


@pytest.mark.parametrize(("young_share", "age"), [(0.5, 1.0), (0.2, 1.0), (0.3, 0.5)])
def test_the_law_of_eligibility_sets_the_pace_and_the_share_of_the_young(young_share, age):
    settings = replace(PAPER, young_share=young_share, minimum_age=age)
    trainer = trained(replace(SEEK, goal=None), 3 * LIFE, settings=settings)
    before = trainer.births
    trainer.run(4 * LIFE)
    assert trainer.births - before == pytest.approx(4 * 50 * young_share / age, rel=0.05)
    assert ranks(trainer).count(None) == pytest.approx(50 * young_share, abs=3)


def test_silent_sensors_get_no_links_until_they_wake():
    def heard():
        sources = np.concatenate(trainer.population.genomes)["source"]
        return {STANDARD.input_names[source].split("_")[0] for source in sources[sources < FIRST_OUTPUT]}

    trainer = trained(SEEK, MINUTE, settings=Settings(add_link=1))
    assert not heard() & {"flag", "fire", "friends"}
    rewards = Rewards(approach_flag=1, avoid_fire=0.5)
    trainer.edit(replace(BUSY, flags=(Flag((90, 90)),), rewards=rewards))
    trainer.run(MINUTE)
    assert heard() >= {"flag", "fire", "enemy"}


def test_a_team_that_passes_rehearses_in_rounds_until_something_changes():
    def goes_out_together():
        for _ in range(2 * LIFE):
            trainer.run(1)
            if not trainer.world.robots["age"][:50].any():
                return True
        return False

    trainer = trained(SEEK, 3 * LIFE)
    assert not goes_out_together()
    trainer.run(5 * MINUTE)
    assert goes_out_together()
    trainer.edit(replace(SEEK, rewards=Rewards(approach_enemy=1, hit_target=0.5)))
    assert not goes_out_together()


def test_spare_brains_take_turns():
    level = replace(SEEK, goal=None)
    trainer = Trainer(level, robots=4, settings=replace(NO_BREEDING, spare_brains=6, minimum_age=5))
    turns = []
    for _ in range(6):
        turns += trainer.world.robots["brain"][:4].tolist()
        trainer.run(LIFE)
    assert set(turns[:10]) == set(turns[12:]) == set(range(10))


def test_a_team_with_more_brains_than_there_are_robots_loses_none():
    team = Trainer(SEEK, robots=80).team("Large")
    trainer = Trainer(SEEK, team, robots=20)
    assert genes(trainer.team("").brains) == genes(team.brains)
    trainer.run(MINUTE)
    assert trainer.births and len(trainer.team("").brains) == 80


def test_a_large_team_learns():
    trainer = trained(SEEK, 2 * MINUTE, robots=200)
    assert examine(trainer.team(""), SEEK).passed >= 160


def test_a_slider_re_ranks_everybody_at_once():
    trainer = trained(SEEK, 2 * LIFE, MIXED, robots=4, settings=NO_BREEDING)
    assert ranks(trainer)[1] == 1
    assert genes(trainer.team("").brains[:1]) == genes(MIXED.brains[1:2])
    trainer.edit(replace(SEEK, rewards=Rewards(approach_enemy=-1)))
    assert ranks(trainer)[1] == 4
    assert trainer.report(1).contributions[0] < 0
    assert genes(MIXED.brains[1:2])[0] not in genes(trainer.team("").brains)


def test_sliders_moved_before_the_start_are_in_force():
    team = Trainer(SEEK).team("")
    trainer = Trainer(replace(SEEK, rewards=Rewards()), team)
    trainer.edit(SEEK)
    trainer.run(LIFE)
    assert outcome(trainer) == outcome(trained(SEEK, LIFE, team))


@pytest.mark.parametrize(
    "edit",
    [{"lifetime": 12}, {"enemies": BUSY.enemies}, {"factory": (90, 90)}, {"walls": BUSY.walls}],
    ids=str,
)
def test_an_edit_leaves_no_stale_score_to_breed_by(edit):
    trainer = trained(SEEK, MINUTE)
    order, births = genes(trainer.team("").brains), trainer.births
    trainer.edit(replace(SEEK, **edit))
    assert (set(ranks(trainer)), trainer.passing) == ({None}, 0)
    assert genes(trainer.team("").brains) == order  # A team saved now is still best first.
    trainer.run(SECOND // 3)
    assert trainer.births == births
    trainer.run(2 * LIFE)
    assert trainer.births > births


def test_an_edit_forgets_how_near_a_robot_once_came():
    level = Level(factory=(30, 60), flags=(Flag((30, 60)),))
    trainer = trained(level, SECOND, Team("Idle", (brain(),) * 4), robots=4, settings=NO_BREEDING)
    lives = trainer.frame().figures["life"].tolist()
    trainer.edit(replace(level, flags=(Flag((150, 60)),), goal=Goal(reach="flag", within=20)))
    trainer.run(2)
    assert trainer.frame().figures["life"].tolist() == lives


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "level",
    [
        Level(),
        replace(SEEK, enemies=()),
        replace(SEEK, rewards=Rewards(meet_goal=0)),
        Level(rewards=Rewards(avoid_fire=1, approach_flag=1), vary=Variation(walls=2)),
        Level(rewards=Rewards(hit_target=1), enemies=(replace(SEEK.enemies[0], armoured=True),)),
    ],
    ids=["no sliders", "no enemy", "goal off", "idle sliders", "nothing to earn"],
)
def test_nobody_is_replaced_while_nothing_ranks_the_brains(level, method):
    team = Trainer(SEEK, robots=10).team("")
    trainer = trained(level, 4 * LIFE, team, robots=10, settings=Settings(method=method))
    assert trainer.births == 0
    assert genes(trainer.team("").brains) == genes(team.brains)


def test_breeding_goes_on_with_every_slider_against():
    trainer = trained(replace(SEEK, rewards=Rewards(-1, -1, -1, -1, -1, -1, 1, 1)), 3 * LIFE, robots=10)
    assert trainer.births > 0
    assert np.isfinite([sample.components for sample in trainer.history.samples]).all()
    check_team(trainer)


def test_lives_that_an_edit_spoiled_run_on_until_the_edits_pause():
    trainer = trained(replace(SEEK, lifetime=30), SECOND, MIXED, robots=4, settings=NO_BREEDING)
    lives = trainer.frame().figures["life"][:4]
    for y in range(61, 70):
        trainer.edit(replace(trainer.level, enemies=(Enemy("target", (150, y)),)))
        trainer.run(SECOND // 2)
    assert (trainer.frame().figures["life"][:4] == lives).all()
    trainer.run(2 * SECOND)
    assert (trainer.frame().figures["life"][:4] == lives + 1).all()


def test_smite_replaces_a_brain_and_marks_down_its_kin():
    team = Team("Twins", (homing("enemy"), homing("enemy", fire={"bias": 1}), brain(), brain(), brain()))
    trainer = trained(SEEK, LIFE, team, robots=5, settings=NO_BREEDING)
    serial = trainer.report(0).serial
    assert max(ranks(trainer)[:2]) == 2
    trainer.smite(0)
    assert trainer.report(0).serial > serial
    assert (ranks(trainer)[:2], trainer.report(0).in_team) == ([None, 4], False)
    assert team.brains[0].tolist() not in genes(trainer.team("").brains)
    with pytest.raises(NeroError, match="not one of the trainees"):
        trainer.smite(5)


def test_smiting_a_copy_dismisses_the_brain_that_it_is_a_copy_of():
    trainer = Trainer(SEEK, Team("Pairs", (homing("enemy"), brain()) * 3), robots=6)
    trainer.smite(4)
    assert genes(trainer.team("").brains) == genes([brain()] * 6)


def test_the_live_count_does_not_outlast_its_team_or_favour_quick_brains():
    team = Team(
        "Halves",
        tuple(homing("enemy", fire={"bias": n}) if n % 2 else brain(fire={"bias": n}) for n in range(18)),
    )
    trainer = trained(
        replace(SEEK, lifetime=60, goal=Goal("enemy"), rewards=Rewards(meet_goal=0)),
        5 * MINUTE,
        team,
        robots=18,
    )
    assert trainer.passing == pytest.approx(9, abs=2)
    trainer.teach(Lesson(("output forward -2",), True))
    assert trainer.passing == 0


def test_a_minimum_age_beyond_what_is_remembered_still_breeds():
    assert trained(SEEK, 6 * LIFE, robots=10, settings=replace(PAPER, minimum_age=4)).births > 0


def test_converge_breeds_the_whole_team_from_one():
    trainer = Trainer(SEEK, Team("One", (homing("enemy"), *[brain()] * 49)))
    assert examine(trainer.team(""), SEEK).passed <= 1
    trainer.converge(0)
    assert trainer.report(0).genome.tolist() == homing("enemy").tolist()
    assert examine(trainer.team(""), SEEK).passed >= 15


def test_a_milestone_keeps_the_best_and_brings_their_offspring_back():
    trainer = trained(SEEK, 2 * LIFE)
    trainer.milestone()
    assert len(trainer.milestones) == MILESTONE_BRAINS
    assert genes(trainer.team("").milestones[:3]) == genes(trainer.team("").brains[:3])

    def heirs(share):  # Nothing else can link a flag sensor in a level with no flags.
        team = Team("Heirs", Trainer(SEEK, robots=10).team("").brains, milestones=(homing("flag"),))
        trainer = trained(SEEK, 3 * LIFE, team, robots=10, settings=Settings(milestone_share=share))
        flag = STANDARD.input_names.index("flag_left")
        return sum(flag in genome["source"] for genome in trainer.population.genomes)

    assert heirs(0) == 0 < heirs(1)


def test_going_back_undoes_edits_tools_and_training():
    trainer = trained(SEEK, MINUTE)
    snapshot, expected = trainer.snapshot(), (trainer.passing, SEEK, (), 60)
    brains = sorted(genes(trainer.team("").brains))
    for _ in range(2):
        trainer.milestone()
        trainer.converge(3)
        trainer.edit(BUSY)
        trainer.run(LIFE)
        trainer.restore(snapshot)
        team = trainer.team("")
        assert (trainer.passing, team.level, team.milestones, team.trained_seconds) == expected
        assert sorted(genes(team.brains)) == brains
        assert genes(trainer.world.networks.genomes) == genes(snapshot.learned.genomes)
        assert len(trainer.frame().figures) == 51


def test_a_refused_edit_changes_nothing():
    trainer = trained(SEEK, SECOND)
    for level in replace(SEEK, enemies=(Enemy("rival", (9, 9), teams=("nobody",)),)), Level(rules="classic"):
        with pytest.raises(NeroError, match=r"nobody|classic"):
            trainer.edit(level)
    trainer.run(LIFE)
    assert outcome(trainer) == outcome(trained(SEEK, SECOND + LIFE))


@pytest.mark.parametrize("robots", [0, 1, MAX_ROBOTS + 1])
def test_the_number_of_robots_is_checked(robots):
    with pytest.raises(NeroError, match="robots"):
        Trainer(SEEK, robots=robots)


def random_edit(level, rng):
    def point():
        return tuple(rng.choice((0, side, side / 2, rng.uniform(0, side))) for side in level.size)

    def some(make):
        return tuple(make() for _ in range(rng.choice((0, 1, 2, 6))))

    def enemy():
        return Enemy(
            rng.choice(("target", "turret", "rover", "rival")),
            point(),
            sweep=rng.choice(("narrow", "wide", "tracking")),
            route=rng.choice(("path", "circle", "chase")),
            path=some(point),
            centre=rng.choice((None, point())),
            speed=rng.choice((0, 10)),
            teams=("spar",),
            count=rng.randint(1, 4),
        )

    if rng.random() < 0.05:
        return Level(size=rng.choice(((30, 30), (30, 2000), (161.5, 97.3), (2000, 2000))))
    edits = {
        "walls": some(lambda: Wall(point(), point())),
        "flags": some(lambda: Flag(point())),
        "enemies": rng.choice((some(enemy), level.enemies[1:])),
        "factory": point(),
        "lifetime": rng.choice((1, 1.05, 3, 600)),
        "friendly_fire": rng.random() < 0.5,
        "rewards": Rewards(
            **{part.name: rng.random() for part in COMPONENTS},
            flag_distance=rng.choice((0, 2000)),
            approach_flag_when=rng.choice(list(WORDS)),
        ),
        "zones": some(lambda: Zone(point(), rng.choice((1, 2000)), rng.choice(COLOURS))),
        "flags_in_order": rng.random() < 0.5,
        "goal": rng.choice((None, Goal("flag", 2000), Goal("enemy", hits=1), Goal(keep_away=5, seconds=1))),
        "vary": rng.choice((None, None, None, Variation(places=True, walls=2), Variation(maze=True))),
    }
    return replace(level, **dict(rng.sample(sorted(edits.items()), 2)))


@pytest.mark.parametrize(("seed", "robots", "spare"), [(0, 2, 0), (1, 12, 0), (2, 8, 5)])
def test_any_command_at_any_tick_is_safe(seed, robots, spare, random_team):
    rng = random.Random(seed)
    trainer = Trainer(SEEK, seed=seed, robots=robots, settings=Settings(spare_brains=spare, add_node=0.5))
    trainer.sparring["spar"] = random_team()
    world, snapshots = trainer.world, [trainer.snapshot()]
    commands = [
        *[lambda: trainer.edit(random_edit(trainer.level, rng))] * 8,
        lambda: trainer.smite(rng.randrange(robots)),
        lambda: trainer.converge(rng.randrange(robots)),
        trainer.milestone,
        lambda: snapshots.append(trainer.snapshot()),
        lambda: trainer.restore(rng.choice(snapshots)),
        lambda: world.take_control(rng.randrange(len(world.robots))),
        lambda: world.release(rng.randrange(len(world.robots))),
    ]
    for _ in range(100):
        rng.choice(commands)()
        trainer.run(rng.choice((0, 1, 2, 30, 70)))
        figures = trainer.frame().figures
        assert figures["active"].all()
        for axis, side in zip("xy", trainer.level.size, strict=True):
            assert ((figures[axis] >= 0) & (figures[axis] <= np.float32(side))).all()
        assert np.isfinite(world.networks.values).all()
        assert np.isfinite(trainer.report(0).contributions).all()
        assert len(set(world.robots["brain"][:robots].tolist())) == robots
    check_team(trainer)
