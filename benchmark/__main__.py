"""Runs Galileo and its peers in turn on one device, and writes a table, JSON and a chart."""

import argparse
import re
import sys
from pathlib import Path

import numpy as np

import galileo

from . import (
    cpu_ffts,
    decompositions,
    everyday,
    fusion,
    latency,
    loops,
    peers,
    plain_calls,
    report,
    sorting,
    throughput,
    transfers,
)
from .classes import DRAWN, classes
from .contender import DRIVER_PATH, Contender, Galileo
from .peers.cuda import PyTorch
from .problems import Class, Problem


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument("--device", help="cpu, gpu or gpu:N (default: Galileo's choice)")
    parser.add_argument("--seed", type=int, default=1, help="for the data and the drawn sizes")
    parser.add_argument("--drawn", type=int, default=DRAWN, help="sizes to draw for each class")
    parser.add_argument("--rounds", type=int, default=throughput.ROUNDS, help="for each time")
    parser.add_argument(
        "--only",
        type=re.compile,
        default="",
        help='a pattern for "CLASS TYPE OP", or for the parts latency, transfers, fusion, loops, '
        "programs, sorting, everyday, planned and linalg",
    )
    parser.add_argument("--speech", type=Path, help="mono sound of 2 s or more, for the loops")
    parser.add_argument("--output", type=Path, default=Path("build/benchmark"), help="a folder")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    throughput.ROUNDS = arguments.rounds
    # A call that is repeated with no reader between would otherwise run only once.
    context = galileo.Context(arguments.device, fusion="off")
    device = context.device
    is_gpu = device.kind == "gpu"
    others, missing = peers.available(device)
    twins: list[Contender] = []
    if context.backend == "native":
        try:
            twins.append(
                Galileo(galileo.Context(device, backend="opencl", fusion="off"), DRIVER_PATH)
            )
        except RuntimeError as error:
            missing.append(f"{DRIVER_PATH}, since {error}")
    contenders: list[Contender] = [Galileo(context), *others, *twins]
    data = np.random.default_rng(arguments.seed)

    def is_wanted(kind: Class, problem: Problem) -> bool:
        return bool(arguments.only.search(f"{kind.name} {problem.dtype} {problem.op}"))

    def measure(problem: Problem, among: list[Contender]) -> throughput.Timing:
        print(f"{problem.op} {problem.dtype} {problem.size}", file=sys.stderr, flush=True)
        return throughput.measure(problem, problem.inputs(data), among, is_gpu)

    def time_class(kind: Class, rng: np.random.Generator) -> report.ClassResult:
        def pair(problem: Problem) -> list[Contender]:
            """Galileo, and the peer that the target refers to if that takes the problem."""
            peer = next((c for c in others if c.name(kind.named[0])), None)
            return [contenders[0], peer] if peer and peer.name(problem) else []

        drawn = [kind.draw(rng) for _ in range(arguments.drawn)] if kind.draw else []
        if kind.floor:
            chosen = [p for p in kind.named if is_wanted(kind, p)]
            named = [measure(p, pair(p) + twins) for p in chosen if pair(p)]
        else:
            named = [measure(p, contenders) for p in kind.named]
        timings = [measure(p, pair(p)) for p in drawn if pair(p)]
        return report.ClassResult(kind.name, kind.target, kind.floor, named, timings)

    latencies = latency.measure(device, bool(twins)) if arguments.only.search("latency") else {}
    with context:
        kinds = list(classes(is_gpu))
        has_peer = any(isinstance(peer, PyTorch) for peer in others)
        is_moved = has_peer and arguments.only.search("transfers")
        moves = list(transfers.measure(arguments.drawn, data)) if is_moved else []
    rates = throughput.bandwidths(context, kinds[0].named[0].inputs(data)[0])
    title = f"{device.name}, {device.platform} {device.driver_version}"
    notes = [contender.description for contender in contenders]
    notes += [f"Left out: {reason}" for reason in missing]
    notes += [", ".join(f"{name} {rate / 1e9:,.0f} GB/s" for name, rate in rates.items())]
    notes += [f"seed {arguments.seed}, {arguments.rounds} rounds"]
    record = report.Record(title, is_gpu, notes, rates, latencies, moves, [])

    # Saving after each class keeps what has been measured if a later one fails.
    stem = arguments.output / device.kind
    record.save(stem)
    for number, kind in enumerate(kinds):
        if any(is_wanted(kind, problem) for problem in kind.named):
            record.classes.append(time_class(kind, np.random.default_rng([arguments.seed, number])))
            record.save(stem)
    with context:
        record.loops += (
            loops.measure(is_gpu, arguments.speech) if arguments.only.search("loops") else ()
        )
        for result in fusion.measure(is_gpu, data) if arguments.only.search("fusion") else ():
            record.fusions.append(result)
            record.save(stem)
    record.save(stem)
    comparisons = {
        "programs": plain_calls.measure(device, data),
        "sorting": sorting.measure(device, data),
        "everyday": everyday.measure(device, arguments.drawn, data),
        "linalg": decompositions.measure(device, data),
        "planned": () if is_gpu else cpu_ffts.measure(device, arguments.drawn, data),
    }
    for name, results in comparisons.items():
        for each in results if arguments.only.search(name) else ():
            record.programs.append(each)
            record.save(stem)
    print(record.markdown())
    if record.classes:
        report.chart(record.classes, title, stem.with_suffix(".png"))
        report.size_chart(record.classes, title, stem.with_name(f"{device.kind}-matmul.png"))


if __name__ == "__main__":
    main()
