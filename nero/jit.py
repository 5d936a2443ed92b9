"""The `kernel` decorator: numba compilation, cached on disk."""

import functools
import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Records: TypeAlias = NDArray[Any]  # A structured array. Kernels read its fields as attributes.
Record: TypeAlias = Any  # One row of such an array.

# numba compiles a callee again for each literal or narrow integer it is passed, unless cast by these.
int64 = cast(Callable[[Any], int], np.int64)
boolean = cast(Callable[[Any], bool], np.bool_)

Function = TypeVar("Function", bound=Callable[..., Any])


@functools.cache
def _cache_folder() -> str:
    """A folder named after the kernel sources.

    numba only notices edits to a kernel's own file, so callers would keep stale copies of callees and
    constants from other files. Any module that imports this one counts as a kernel source, and a constant
    that a kernel reads must live in such a module.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if b"from nero.jit import" in source and (b"@kernel" in source or b"# Read by kernels" in source):
            digest.update(source)
    base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("nero", appauthor=False)
    return str(Path(base, "kernels", digest.hexdigest()[:16]))


def kernel(function: Function) -> Function:
    """Compile on first call. Division by zero gives inf, as in numpy, and indices are not checked."""
    # numba reads the setting as it decorates; restoring it leaves other libraries' caches alone.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _cache_folder()
    try:
        compiled = numba.njit(cache=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    finally:
        numba.config.CACHE_DIR = previous
    return cast(Function, compiled)
