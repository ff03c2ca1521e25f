"""Turns timings into a Markdown table and a chart."""

import dataclasses
import itertools
import json
import re
import statistics
from pathlib import Path
from typing import Any

from . import cpu_ffts, decompositions, everyday, sorting
from .calls import SMALL
from .contender import DRIVER_PATH
from .fusion import Fusion
from .loops import Loop
from .matmul_classes import BY_SIZE
from .plain_calls import SPECTRUM, UNFUSED, Comparison
from .programs import EXPRESSION, JOIN, ROWS, SMALL_CALLS, STENCIL, WHOLE
from .throughput import Timing
from .transfers import Transfers

# A memory-bound target is also met at this share of the copy's bandwidth.
BANDWIDTH_SHARE, TRANSPOSED_SHARE = 0.92, 0.8
# The share of a class's target that the geometric mean of its drawn sizes must reach.
DRAWN_SHARE = 0.8


@dataclasses.dataclass
class ClassResult:
    name: str
    target: float | None
    floor: float | None
    named: list[Timing]
    drawn: list[Timing]


def _row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def _table(head: list[str], rows: list[str]) -> str:
    return "\n".join([_row(*head), _row(*["---"] * len(head)), *rows])


def without_targets(markdown: str) -> str:
    """The tables as they are published, without their last column."""
    return re.sub(r"(?m)(?<=\|)[^|\n]*\|$", "", markdown)


def _verdict(target: float | None, is_met: bool, sign: str = "≥") -> str:
    return "" if target is None else f"{sign} {target:.3g}: {'met' if is_met else '**missed**'}"


def _others(timing: Timing) -> dict[str, float]:
    return {peer: ratio for peer, ratio in timing.ratios().items() if peer != DRIVER_PATH}


def _first_ratio(timing: Timing) -> float:
    return next(iter(_others(timing).values()), float("nan"))


def _reaches(timing: Timing, target: float, copy_rate: float) -> bool:
    share = timing.bytes / timing.seconds["Galileo"] / copy_rate
    enough = TRANSPOSED_SHARE if timing.problem.is_transposed else BANDWIDTH_SHARE
    return _first_ratio(timing) >= target or (not timing.problem.flops and share >= enough)


def _swept_rows(result: ClassResult, floor: float, copy_rate: float) -> list[str]:
    """One row for each type and one for all, then one for each op below the floor."""
    rows, types = [], dict.fromkeys(timing.problem.dtype for timing in result.named)
    for dtype in [*types, None]:
        timings = [t for t in result.named if dtype in (t.problem.dtype, None)]
        mean = statistics.geometric_mean(map(_first_ratio, timings))
        least = min(timings, key=_first_ratio)
        peer, ratio = next(iter(least.ratios().items()))
        summary = f"{mean:.2f} x {peer} (least {ratio:.2f}, {least.problem.op})"
        verdict = "" if dtype else _verdict(result.target, mean >= (result.target or 0))
        rows.append(
            _row(result.name, f"{len(timings)} in {dtype or 'all'}", "", "", summary, verdict)
        )
    for timing in result.named:
        if not _reaches(timing, floor, copy_rate):
            alone = ClassResult(f"{timing.problem.op} {timing.problem.dtype}", floor, None, [], [])
            rows.append(_named_row(alone, timing, copy_rate))
    return rows


def _named_row(result: ClassResult, timing: Timing, copy_rate: float) -> str:
    seconds, flops = timing.seconds["Galileo"], timing.problem.flops
    share = timing.bytes / seconds / copy_rate
    rate = f"{timing.bytes / seconds / 1e9:,.0f} GB/s, {share:.0%} of copy"
    if flops:
        rate = f"{flops / seconds / 1e9:,.0f} GFLOP/s"
    is_met = _reaches(timing, result.target or 0, copy_rate)
    ratios = ", ".join(f"{ratio:.2f} x {peer}" for peer, ratio in _others(timing).items())
    problem = timing.problem
    inputs = f"{problem.op} {problem.dtype} " * (problem.family == "fft") + problem.size
    cells = inputs, f"{seconds * 1e3:.3g}", rate, ratios
    return _row(result.name, *cells, _verdict(result.target, is_met))


def _drawn_row(result: ClassResult) -> str:
    ratios = [_first_ratio(timing) for timing in result.drawn]
    mean, peer = statistics.geometric_mean(ratios), next(iter(result.drawn[0].ratios()), "")
    target = (result.target or 0) * DRAWN_SHARE
    summary = f"{mean:.2f} x {peer} (least {min(ratios):.2f})"
    return _row(
        result.name, f"{len(ratios)} drawn", "", "", summary, _verdict(target, mean >= target)
    )


def throughput_table(results: list[ClassResult], copy_rate: float) -> str:
    rows = []
    for result in (result for result in results if not result.name.startswith(BY_SIZE)):
        if result.floor:
            rows += _swept_rows(result, result.floor, copy_rate)
        else:
            rows += [_named_row(result, timing, copy_rate) for timing in result.named]
        rows += [_drawn_row(result)] if result.drawn else []
    beside = [t.ratios()["VkFFT"] for r in results for t in r.named if "VkFFT" in t.seconds]
    if beside:
        mean = statistics.geometric_mean(beside)
        cells = f"{len(beside)} above", "", "", f"{mean:.2f} x VkFFT", _verdict(1, mean >= 1)
        rows.append(_row("fft, geometric mean", *cells))
    return _table(["Class", "Inputs", "ms", "Rate", "Speed", "Target"], rows)


def transfer_table(results: list[Transfers]) -> str:
    rows = []
    for each in results:
        (size, *_), (rate, *_), (ratio, *drawn) = each.sizes, each.rates, each.ratios
        cells = f"{size >> 20} MiB", f"{rate / 1e9:.1f} GB/s", f"{ratio:.2f} x PyTorch"
        rows.append(_row(each.name, *cells, _verdict(each.target, ratio >= each.target)))
        if drawn:
            mean, target = statistics.geometric_mean(drawn), each.target * DRAWN_SHARE
            cells = f"{len(drawn)} drawn", "", f"{mean:.2f} x PyTorch (least {min(drawn):.2f})"
            rows.append(_row(each.name, *cells, _verdict(target, mean >= target)))
    return _table(["Transfer", "Size", "Rate", "Speed", "Target"], rows)


def fusion_table(results: list[Fusion], copy_rate: float, is_gpu: bool) -> str:
    def ratio(result: Fusion, *peers: str) -> float:
        return min(result.seconds[peer] for peer in peers) / result.seconds["Galileo"]

    rows, limit = [], 10 if is_gpu else 100
    for each in results:
        ours, first = each.seconds["Galileo"], each.first_call
        speeds = ", ".join(f"{ratio(each, peer):.2f} x {peer}" for peer in list(each.seconds)[1:])
        speeds += "".join(f"; {peer} is off by {error:.0e}" for peer, error in each.inexact.items())
        rate = f"{each.bytes / ours / copy_rate:.0%} of copy, in {each.launches}"
        is_met = first["call"] * 1e3 <= limit and not first["compiled"]
        cells = f"{first['call'] * 1e3:.1f} ms", _verdict(limit, is_met, "≤")
        rows.append(_row(each.name, f"{ours * 1e3:.3g}", rate, speeds, *cells))
    on_gpu = {("PyTorch",): 2.5, ("torch.compile", "cupy.fuse"): 0.85}
    for peers, target in (on_gpu if is_gpu else {("NumPy",): 4, ("numexpr",): 1.5}).items():
        if present := [peer for peer in peers if peer in results[0].seconds]:
            mean = statistics.geometric_mean(ratio(each, *present) for each in results)
            speed = f"{mean:.2f} x {'the faster of ' * (len(present) > 1)}{' and '.join(present)}"
            rows.append(_row("geometric mean", "", "", speed, "", _verdict(target, mean >= target)))
    return _table(["Fused", "ms", "Rate, launches", "Speed", "First call", "Target"], rows)


def program_table(results: list[Comparison], is_gpu: bool) -> str:
    on_gpu = {WHOLE: 1.5, STENCIL: 4, EXPRESSION: 4, ROWS: 1, JOIN: 0.7, SMALL_CALLS: 1.5}
    rows, targets = [], on_gpu if is_gpu else {SPECTRUM: 1.2}
    targets |= {
        group: both[is_gpu] for group, both in (sorting.TARGETS | decompositions.TARGETS).items()
    }
    targets |= everyday.TARGETS | dict.fromkeys(cpu_ffts.GROUPS.values(), 1)
    for group, members in itertools.groupby(results, lambda each: each.group):
        ratios, peers = [], set()
        for each in members:
            (_, ours), *others = each.seconds.items()
            speeds = ", ".join(f"{theirs / ours:.2f} x {peer}" for peer, theirs in others)
            rows.append(_row(each.name, f"{ours * 1e3:.3g}", speeds, ""))
            ratios.append(others[-1][1] / ours)
            peers.add(others[-1][0])
        mean, peer = statistics.geometric_mean(ratios), " or ".join(sorted(peers))
        target = None if peer == UNFUSED else targets.get(group)
        verdict = _verdict(target, mean >= (target or 0))
        speed = f"{mean:.2f} x {peer}" + f" (least {min(ratios):.2f})" * (len(ratios) > 1)
        rows.append(_row(f"*{group}*, geometric mean", "", speed, verdict))
    return _table(["Plain calls", "ms", "Speed", "Target"], rows)


def loop_table(results: list[Loop], is_gpu: bool) -> str:
    rows = []
    for each in results:
        for name, median in each.median.items():
            ratio, times = median / each.median["Galileo"], (median, each.percentile_99[name])
            speed = "" if name == "Galileo" else f"{ratio:.2f} x"
            verdict = _verdict(1.2 if speed and is_gpu else None, ratio >= 1.2)
            rows.append(_row(each.name, name, *(f"{t * 1e6:,.0f}" for t in times), speed, verdict))
    return _table(["Loop", "In", "Median µs", "99% µs", "Galileo's speed", "Target"], rows)


def latency_table(results: dict[str, dict[str, float]], is_gpu: bool) -> str:
    rows = []
    calls = {op: times for op, times in results.items() if "call" in times}
    for op, times in calls.items():
        # A transform of a given length may take longer, since it includes its plan.
        limit = (5 if is_gpu else 50) * (2 if " " in op else 1)
        figure = f"{times['call'] * 1e3:.2g} ms, {times['compiled']:.0f} kernels compiled"
        is_met = times["call"] * 1e3 <= limit and not times["compiled"]
        rows.append(_row(f"first {op}", figure, _verdict(limit, is_met, "≤")))
    opening = statistics.median(times["opening"] for times in calls.values())
    rows.append(_row("opening the context, before those", f"{opening * 1e3:,.1f} ms", ""))
    if "enqueue" in results:
        ours, by_hand = results["enqueue"]["galileo"], results["enqueue"]["by_hand"]
        figure = f"{ours * 1e6:.2f} µs, {ours / by_hand:.2f} x by hand"
        verdict = _verdict(1.3, ours <= 1.3 * by_hand, "≤")
        rows.append(_row("enqueueing a small add", figure, verdict))
    for call, seconds in results["python"].items():
        cells = f"{seconds * 1e6:.1f} µs", _verdict(8, seconds <= 8e-6, "≤")
        rows.append(_row(f"Python's `{call}`, without its launch", *cells))
    for call, units in results.get("units", {}).items():
        most, name = SMALL[call], call.replace("wait", "synchronize")
        cells = f"{units:.1f} x NumPy's `x + x`", _verdict(most, units <= (most or 0), "≤")
        rows.append(_row(f"Python's `{name}`, on about 1000 f32", *cells))
    for call, speed in results.get("medium", {}).items():
        cells = f"{speed:.2f} x NumPy's speed", _verdict(1, speed >= 1)
        rows.append(
            _row(f"Python's `{call.removeprefix('xp.')}` and a wait, on 100,000 f32", *cells)
        )
    return _table(["Call", "Time", "Target"], rows)


def driver_table(results: list[ClassResult], latencies: dict[str, dict[str, float]]) -> str:
    """The built-in CPU beside the driver's path, or nothing if that was not timed."""
    rows = []
    calls = {
        "add": "add of 1000 f32",
        "fft": "FFT of 1024 complex64",
        "first": "opening and first add",
    }
    for call, name in calls.items() if "opencl" in latencies else ():
        ours, theirs = latencies["native"][call], latencies["opencl"][call]
        compiles = ", which compiles" * (call == "first" and latencies["opencl"]["compiled"] > 0)
        speed = (
            f"{theirs / ours:.1f} x ({ours * 1e6:,.2f} µs, against {theirs * 1e6:,.0f}{compiles})"
        )
        target = 10 if call == "fft" else 20
        rows.append(
            _row(f"{name}, and its wait, from C", speed, _verdict(target, theirs >= target * ours))
        )
    for result in results:
        if ratios := [t.ratios()[DRIVER_PATH] for t in result.named if DRIVER_PATH in t.seconds]:
            mean = statistics.geometric_mean(ratios)
            speed = f"{mean:.2f} x" + f" (least {min(ratios):.2f})" * (len(ratios) > 1)
            rows.append(_row(result.name, speed, _verdict(0.97, mean >= 0.97)))
    return _table([f"Beside {DRIVER_PATH}", "Speed", "Target"], rows) if rows else ""


@dataclasses.dataclass
class Record:
    """All that a run has measured."""

    device: str
    is_gpu: bool
    notes: list[str]
    bandwidths: dict[str, float]
    latencies: dict[str, dict[str, float]]
    transfers: list[Transfers]
    classes: list[ClassResult]
    fusions: list[Fusion] = dataclasses.field(default_factory=list)
    loops: list[Loop] = dataclasses.field(default_factory=list)
    programs: list[Comparison] = dataclasses.field(default_factory=list)

    def markdown(self) -> str:
        parts = [f"# {self.device}", "\n".join(f"- {note}" for note in self.notes)]
        copy_rate = self.bandwidths["copy"]
        parts += [throughput_table(self.classes, copy_rate)] if self.classes else []
        parts += [fusion_table(self.fusions, copy_rate, self.is_gpu)] if self.fusions else []
        parts += [program_table(self.programs, self.is_gpu)] if self.programs else []
        parts += [loop_table(self.loops, self.is_gpu)] if self.loops else []
        parts += [transfer_table(self.transfers)] if self.transfers else []
        parts += [latency_table(self.latencies, self.is_gpu)] if self.latencies else []
        parts += [driver_table(self.classes, self.latencies)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def save(self, stem: Path) -> None:
        stem.parent.mkdir(parents=True, exist_ok=True)
        stem.with_suffix(".md").write_text(without_targets(self.markdown()))
        stem.with_suffix(".json").write_text(json.dumps(dataclasses.asdict(self), indent=1))


def draw_bars(axes: Any, ratios: dict[str, float], title: str) -> None:
    colours = ["tab:blue" if ratio >= 1 else "tab:orange" for ratio in ratios.values()]
    bars = axes.barh(list(ratios), list(ratios.values()), color=colours)
    axes.bar_label(bars, fmt="%.2f", padding=5, bbox={"color": "white", "pad": 0})
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.margins(x=0.17, y=0.01)
    axes.set(title=title, xlabel="speed, as a multiple of the peer's")


def chart(results: list[ClassResult], title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    bars: dict[str, list[float]] = {}
    for result in (result for result in results if not result.name.startswith(BY_SIZE)):
        for timing in (timing for timing in result.named if _others(timing)):
            problem = timing.problem
            is_grouped = result.floor or problem.family == "fft"
            detail = problem.dtype if is_grouped else problem.size.partition(",")[0]
            name = result.name if problem.family == "matmul" else f"{result.name}, {detail}"
            label = f"{name} ({next(iter(timing.ratios()))})"
            bars.setdefault(label, []).append(_first_ratio(timing))
    figure = Figure(figsize=(9, 1.2 + 0.27 * len(bars)), layout="constrained")
    means = {label: statistics.geometric_mean(group) for label, group in bars.items()}
    draw_bars(figure.subplots(), means, title)
    figure.savefig(path, dpi=100)


def size_chart(results: list[ClassResult], title: str, path: Path) -> None:
    """Draws the matmul classes that go through the sizes, if there are any."""
    from matplotlib.figure import Figure

    curves = [result for result in results if result.name.startswith(BY_SIZE)]
    if not curves:
        return
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for result in curves:
        sides = [timing.problem.shapes[0][0] for timing in result.named]
        ratios = [_first_ratio(timing) for timing in result.named]
        axes.plot(sides, ratios, marker="o", label=result.name.rpartition(" ")[2])
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(sides[::2], map(str, sides[::2]))
    peer = next(iter(curves[0].named[0].ratios()), "the peer")
    axes.set(title=title, xlabel="M = N = K", ylabel=f"matmul speed, as a multiple of {peer}'s")
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=100)
