"""Arrays in NumPy's files, buffers and text. NumPy reads and writes them, on the host."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from .._core.array import Array
from .._dtype import DType
from .._functions.creation import asarray
from .._runtime import DeviceLike, context_of
from .registry import CREATORS, implements

__all__ = [
    "array2string",
    "array_repr",
    "array_str",
    "frombuffer",
    "fromfile",
    "fromiter",
    "fromstring",
    "genfromtxt",
    "load",
    "loadtxt",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]


def _for_numpy(value: Any) -> Any:
    if isinstance(value, DType):
        return value.to_numpy()
    return np.asarray(value) if isinstance(value, Array) else value


def _on_host(theirs: Any, arguments: Any, options: dict[str, Any]) -> Any:
    return theirs(*map(_for_numpy, arguments), **{k: _for_numpy(v) for k, v in options.items()})


def _named(ours: Callable[..., Any], theirs: Any, summary: str) -> Callable[..., Any]:
    ours.__name__ = ours.__qualname__ = theirs.__name__
    ours.__doc__ = summary.format(f"`numpy.{theirs.__name__}`")
    return ours


def _writer(theirs: Any) -> Callable[..., Any]:
    def write(*arguments: Any, **options: Any) -> Any:
        return _on_host(theirs, arguments, options)

    return implements(theirs)(_named(write, theirs, "{} of a copy on the host. It waits."))


def _reader(theirs: Any) -> Callable[..., Array]:
    def read(*arguments: Any, device: DeviceLike = None, **options: Any) -> Array:
        return asarray(_on_host(theirs, arguments, options), device=device)

    summary = "A copy on `device` of the array that {} reads."
    return implements(theirs, table=CREATORS)(_named(read, theirs, summary))


save, savez, savez_compressed = map(_writer, (np.save, np.savez, np.savez_compressed))
savetxt, array2string = _writer(np.savetxt), _writer(np.array2string)
array_repr, array_str = _writer(np.array_repr), _writer(np.array_str)
loadtxt, genfromtxt, fromfile = map(_reader, (np.loadtxt, np.genfromtxt, np.fromfile))
frombuffer, fromiter, fromstring = map(_reader, (np.frombuffer, np.fromiter, np.fromstring))


class Archive(Mapping[str, Array]):
    """The arrays of an open .npz file, by name. Each look-up reads one and copies it over."""

    def __init__(self, archive: Any, device: DeviceLike) -> None:
        self._archive, self._context = archive, context_of(device)
        self.files: list[str] = archive.files

    def __getitem__(self, name: str) -> Array:
        return asarray(self._archive[name], device=self._context)

    def __contains__(self, name: object) -> bool:
        return name in self._archive

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def close(self) -> None:
        self._archive.close()

    def __enter__(self) -> "Archive":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@implements(np.load)
def load(file: Any, *arguments: Any, device: DeviceLike = None, **options: Any) -> Any:
    """The array of a .npy file, or the `Archive` of a .npz file. The rest is as in `numpy.load`."""
    loaded = np.load(file, *arguments, **options)
    if isinstance(loaded, np.lib.npyio.NpzFile):
        return Archive(loaded, device)
    return asarray(loaded, device=device)
