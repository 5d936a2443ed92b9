"""Any drill or battle as an environment for an outside learner. docs/api.md has examples."""

from typing import TYPE_CHECKING, Any

from nero.env.arrays import ArrayEnv, array_env
from nero.errors import NeroError

if TYPE_CHECKING:
    from nero.api import LevelLike
    from nero.env.parallel import NeroParallelEnv

__all__ = ["ArrayEnv", "array_env", "parallel_env"]


def parallel_env(level: "LevelLike" = "seek", **options: Any) -> "NeroParallelEnv":
    """A PettingZoo parallel environment. It takes the options of `array_env`."""
    try:
        from nero.env.parallel import NeroParallelEnv
    except ImportError as error:
        raise NeroError('This needs PettingZoo. In the game\'s folder, run: pip install ".[env]"') from error
    return NeroParallelEnv(array_env(level, **options))
