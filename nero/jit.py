"""The kernel decorators: numba compilation, cached on disk."""

import contextlib
import contextvars
import functools
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core.caching import FunctionCache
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
    constants from other files. A source is a module with a kernel or the comment "# Read by kernels", and a
    constant that a kernel reads must live in one.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if re.search(rb"^@(allocating_)?kernel|# Read by kernels", source, re.MULTILINE):
            digest.update(source)
    base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("nero", appauthor=False)
    return str(Path(base, "kernels", digest.hexdigest()[:16]))


def kernel(function: Function) -> Function:
    """Compile on first call. Division by zero gives inf, as in numpy, and indices are not checked.

    It can neither make an array nor call a kernel that returns one, and so need not count references to
    its arguments. Counting takes two atomic operations per array per call: a fifth of a training tick.
    """
    return _compile(function, allocates=False)


def allocating_kernel(function: Function) -> Function:
    """A kernel that makes, returns or is returned arrays."""
    return _compile(function, allocates=True)


def pinned(compiled: Function) -> Function:
    """A kernel for Python to call at every tick or birth, always with the same types as the first time.

    Looking up the types of the arguments on each call would cost ten times the call itself.
    """
    entry: Callable[..., Any] | None = None

    @functools.wraps(compiled, updated=())
    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


class NotCachedError(Exception):
    pass


_cached_only = contextvars.ContextVar("cached_only", default=False)


@contextlib.contextmanager
def cached_only() -> Iterator[None]:
    """A kernel that has a cache, but is not in it yet, raises NotCachedError rather than compile."""
    token = _cached_only.set(True)
    try:
        yield
    finally:
        _cached_only.reset(token)


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: object, context: object) -> object:
        compiled = super().load_overload(signature, context)
        if compiled is None and _cached_only.get():
            raise NotCachedError
        return compiled

    def save_overload(self, signature: object, compiled: object) -> None:
        with contextlib.suppress(OSError):  # A full disk only means compiling again next time.
            super().save_overload(signature, compiled)


@contextlib.contextmanager
def _numba_settings(**settings: object) -> Iterator[None]:
    """They are global, and a program that imports NERO may have kernels of its own."""
    previous = {name: getattr(numba.config, name) for name in settings}
    vars(numba.config).update(settings)
    try:
        yield
    finally:
        vars(numba.config).update(previous)


def _compile(function: Function, allocates: bool) -> Function:
    options = {"_nrt": allocates, "forceinline": not allocates}
    compiled = numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, **options)
    # Casts several rays in one instruction. It changes no result.
    compiled.compile = _numba_settings(SLP_VECTORIZE=1)(compiled.compile)
    only_ours = _numba_settings(CACHE_DIR=_cache_folder(), CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator")
    with only_ours, contextlib.suppress(RuntimeError):  # Raised if the folder cannot be written.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)
