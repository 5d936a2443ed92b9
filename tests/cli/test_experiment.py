import csv
import json

import pytest
from distributed import LocalCluster
from PIL import Image

from nero.arena.level import Goal, Level
from nero.files.levels import write_level
from nero.scoring.hints import hints
from nero.training import trials
from nero.training.curves import Mark
from nero.training.findings import FILES
from nero.training.trials import Summary, Variant
from tests.cli.shell import nero

PLAN = """
format = 1
name = "費用: $5^$"
robots = 6

[settings]
method = "pareto"

[[stages]]
level = "seek"
seconds = 2.5

[[stages]]
level = "range"
seconds = 10
pass_rate = 0.01
"""


@pytest.fixture
def experiment(tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN, "utf-8")

    def run(*arguments, plan=tmp_path / "plan.toml"):
        words = ["experiment", plan, "--out", tmp_path / "out", "--seeds", 2, *arguments]
        words += () if "--scheduler" in arguments else ("--workers", 1)
        return nero(*filter(None, words))

    return run


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.filterwarnings("error::UserWarning")
def test_every_combination_runs_on_every_seed(experiment, tmp_path):
    result = experiment(
        "--vary", "Method=NEAT, esp,esp", "--vary", "preset=default,paper", "--first-seed", 7, "--json"
    )
    variants = json.loads(result.stdout)["variants"]
    assert [tuple(variant["settings"].values()) for variant in variants] == [
        (method, preset) for method in ("neat", "esp") for preset in ("default", "paper")
    ]
    curves = rows(tmp_path / "out" / "curves.csv")
    assert len(curves) == 4 * 2 * 3 and len(rows(tmp_path / "out" / "summary.csv")) == 4
    assert [(row["seed"], row["seconds"]) for row in curves[:6]] == [
        (seed, seconds) for seed in "78" for seconds in ("0.0", "5.0", "10.0")
    ]
    assert Image.open(tmp_path / "out" / "curves.png").width > 1000


def test_a_cluster_gives_the_same_curves(experiment, tmp_path):
    assert "as planned" in experiment().stdout
    local = rows(tmp_path / "out" / "curves.csv")
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        result = experiment("--scheduler", cluster.scheduler_address)
    assert result.exit_code == 0 and "earlier 1" in result.stderr
    assert rows(tmp_path / "out" / "curves.csv") == local


def test_an_interrupted_experiment_keeps_its_finished_runs(experiment, tmp_path, monkeypatch):
    def curve(plan, seed, **options):
        if seed:
            raise KeyboardInterrupt
        return [Mark(0.0, 0, 1, 6, 0)]

    monkeypatch.setattr(trials, "learning_curve", curve)
    result = experiment()
    assert result.exit_code == 1 and "1 of 2 runs" in result.stderr
    assert [row["seed"] for row in rows(tmp_path / "out" / "curves.csv")] == ["0"]


def test_earlier_results_are_kept_in_a_folder_inside(experiment, tmp_path):
    out = tmp_path / "out"
    experiment()
    first = {name: (out / name).read_bytes() for name in FILES}
    experiment("--seeds", 1, "--first-seed", 5)
    assert "earlier 2" in experiment("--seeds", 1, "--first-seed", 6).stderr
    assert {name: (out / "earlier 1" / name).read_bytes() for name in FILES} == first
    assert [rows(folder / "curves.csv")[0]["seed"] for folder in (out / "earlier 2", out)] == ["5", "6"]


def test_the_summary_on_a_worked_example():
    passes = {0: (0, 9, 7), 1: (0, 2, 3), 2: (10, 10, 8)}
    curves = {
        seed: [Mark(5.0 * n, 20 * n, p, 10, 0) for n, p in enumerate(row)] for seed, row in passes.items()
    }
    assert Variant({}, None, curves).summary() == Summary(3, 2, 5, 5, 10, 20, 6, 3, 10)

    def times(*seeds):
        shown = Variant({}, None, dict(enumerate(map(curves.get, seeds)))).summary().shown()
        return [
            shown[name] for name in ("mean_seconds", "median_seconds", "worst_seconds", "mean_evaluations")
        ]

    assert times(0, 2) == [2.5, 2.5, 5, 10]
    assert times(0, 1, 2) == ["over 5", 5, "over 10", "over 20"]
    assert times(0, 1) == ["over 7.5", "over 7.5", "over 10", "over 30"]


def test_a_cut_off_reads_as_one_everywhere(experiment, tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "learning_curve", lambda *_, **__: [Mark(120.0, 9, 1, 6, 0)])
    assert experiment().stdout.count("over 120") == 3
    assert json.loads(experiment("--json").stdout)["variants"][0]["median_seconds"] == "over 120"
    assert rows(tmp_path / "out" / "summary.csv")[0]["mean_seconds"] == "over 120"


def test_the_windows_hints_are_given(experiment, tmp_path):
    write_level(level := Level(goal=Goal(reach="flag")), tmp_path / "level.toml")
    assert hints(level)[0] in experiment("--level", tmp_path / "level.toml", "--seconds", 1, plan=None).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--vary", "add_nodes=1"), 'did you mean "add_node"'),
        (("--vary", "add_node=0.1,7"), "add_node"),
        (("--vary", "preset=best"), 'no preset "best"'),
        (("--vary", "method=pareto,rtneat", "--vary", "max_modes=1,4"), 'rtneat does not read "max_modes"'),
        (("--scheduler", "tcp://127.0.0.1:1", "--workers", "2"), "--workers does nothing"),
        (("--vary", "method"), "NAME=A,B"),
        (("--every", "nan"), "not a number"),
        (("--seeds", "100000", "--vary", "method=neat,esp"), "100,000 runs"),
        (("--level", "seek"), "Give a PLAN"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(experiment, tmp_path, arguments, words):
    result = experiment(*arguments)
    assert result.exit_code == 2 and words in result.stderr and not (tmp_path / "out").exists()


def test_a_level_needs_a_goal(experiment):
    assert "no [goal]" in experiment("--level", "sandbox", "--seconds", 5, plan=None).stderr
