"""Galileo arrays as the chunks of a Dask array, on a local cluster with a device for each worker.

Chunks stay on their worker's device. One that another worker needs travels as a pickle.
"""

import argparse
import logging
import sys
from typing import Any

import dask.array as da
import numpy as np
from distributed import Client, Nanny, Scheduler, SpecCluster

import galileo

QUIET = {"silence_logs": logging.ERROR}


def pipeline(x: Any, weights: Any) -> Any:
    """Elementwise work, an FFT, a matmul and a reduction, for NumPy and Dask alike."""
    fft = da.fft if isinstance(x, da.Array) else np.fft
    return (abs(fft.rfft(np.tanh(x) * 2 + 1)) @ weights).mean(axis=0)


def report() -> str:
    context = galileo.context_of()
    return f"{context.device.label} used up to {context.memory_stats().peak_bytes >> 10} KiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="*", help="one for each worker (default: all there are)")
    usable = [device.label for device in galileo.devices() if device.unusable_reason is None]
    labels = parser.parse_args().devices or usable
    # A nanny spawns its worker, where a fork would inherit a driver that cannot work.
    workers = {
        f"worker {i}": {
            "cls": Nanny,
            "options": {**QUIET, "nthreads": 1, "env": {"GALILEO_DEVICE": label}},
        }
        for i, label in enumerate(labels)
    }
    rng = np.random.default_rng(1)
    x, weights = rng.standard_normal((2048, 512), "f4"), rng.random((257, 32), "f4")

    local = {"host": "127.0.0.1", "dashboard_address": None}
    scheduler = {"cls": Scheduler, "options": local}
    with SpecCluster(workers, scheduler, **QUIET) as cluster, Client(cluster) as client:
        chunks = da.from_array(x, chunks=(128, -1)).map_blocks(galileo.asarray)
        shared = da.from_array(weights, chunks=(129, -1)).map_blocks(galileo.asarray)
        result = pipeline(chunks, shared).compute()
        print(*sorted(client.run(report).values()), sep="\n")

    error = np.abs(np.asarray(result) / pipeline(x.astype(float), weights) - 1).max()
    print(f"the result is a galileo.{type(result).__name__} {result.shape}, off by {error:.0e}")
    sys.exit(not error < 1e-5)


if __name__ == "__main__":
    main()
