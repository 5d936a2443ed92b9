import importlib
import os
import pkgutil
import subprocess
import sys

import pytest
from numba.extending import is_jitted

import nero
from nero.jit import Bools, Floats, Ints, Records


def test_no_plain_kernel_is_handed_an_array_that_it_would_never_free():
    names = [module.name for module in pkgutil.walk_packages(nero.__path__, "nero.")]
    modules = [importlib.import_module(name) for name in names if not name.endswith("__main__")]
    wrappers = [
        value for module in modules for value in vars(module).values() if hasattr(value, "__wrapped__")
    ]
    kernels = list(filter(is_jitted, wrappers + [wrapper.__wrapped__ for wrapper in wrappers]))
    returns = {kernel.__name__: kernel.py_func.__annotations__["return"] for kernel in kernels}
    makers = {name for name, hint in returns.items() if hint in (Bools, Floats, Ints, Records)}
    plain = [kernel for kernel in kernels if not kernel.targetoptions["_nrt"]]
    assert "list_hidden" in makers and "decide" in [kernel.__name__ for kernel in plain]
    assert [kernel for kernel in plain if makers & set(kernel.py_func.__code__.co_names)] == []


FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"


@pytest.mark.parametrize("trouble", ["no folder", "full disk"])
def test_kernels_run_when_they_cannot_be_cached(tmp_path, trouble):
    script = "from nero.arena.motion import wrap; print(wrap(1.0))"
    if trouble == "no folder":
        (tmp_path / "cache").write_text("A file stands where the folder would go.")
    else:
        pytest.importorskip("resource")
        script = f"{FULL_DISK}; {script}"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-B", "-c", script], env=environment, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("1.0\n", "")


LIGHT_LAUNCH = """
import multiprocessing
from nero.arena.motion import wrap
from nero.training import warmup

def one_kernel(report=lambda share: None):
    wrap(1.0)
    report("child" if multiprocessing.parent_process() else "game")

warmup.warm_up = one_kernel
if __name__ == "__main__":
    warmup.warm_up_lightly(print)
    print("loaded" if wrap.stats.cache_hits else "compiled")
"""


def test_the_window_leaves_compiling_to_another_process_if_there_is_a_cache_to_fill(tmp_path):
    def launch(cache):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        done = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout.split()

    (script := tmp_path / "launch.py").write_text(LIGHT_LAUNCH)
    assert launch(tmp_path / "cache") == ["child", "loaded"]
    assert launch(tmp_path / "cache") == ["game", "loaded"]
    assert launch(script / "no folder") == ["game", "compiled"]
