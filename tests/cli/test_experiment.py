import csv
import json

import pytest
from distributed import LocalCluster
from PIL import Image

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
        words = ["experiment", plan, "--out", tmp_path / "out", "--seeds", 2, "--workers", 1, *arguments]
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


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--vary", "add_nodes=1"), 'did you mean "add_node"'),
        (("--vary", "add_node=0.1,7"), "add_node"),
        (("--vary", "preset=best"), 'no preset "best"'),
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
