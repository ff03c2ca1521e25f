"""Turns timings into a Markdown table and a chart."""

import dataclasses
import statistics
from pathlib import Path

from .throughput import Timing

# A memory-bound target is also met at this share of the copy's bandwidth.
BANDWIDTH_SHARE = 0.92
# The share of a class's target that the geometric mean of its drawn sizes must reach.
DRAWN_SHARE = 0.8


@dataclasses.dataclass
class ClassResult:
    name: str
    target: float | None
    named: list[Timing]
    drawn: list[Timing]


def _row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def _table(head: list[str], rows: list[str]) -> str:
    return "\n".join([_row(*head), _row(*["---"] * len(head)), *rows])


def _verdict(target: float | None, is_met: bool, sign: str = "≥") -> str:
    return "" if target is None else f"{sign} {target:.3g}: {'met' if is_met else '**missed**'}"


def _first_ratio(timing: Timing) -> float:
    return next(iter(timing.ratios().values()), float("nan"))


def _named_row(result: ClassResult, timing: Timing, copy_rate: float) -> str:
    seconds, flops = timing.seconds["Galileo"], timing.problem.flops
    share = timing.bytes / seconds / copy_rate
    rate = f"{timing.bytes / seconds / 1e9:,.0f} GB/s, {share:.0%} of copy"
    if flops:
        rate = f"{flops / seconds / 1e9:,.0f} GFLOP/s"
    is_met = _first_ratio(timing) >= (result.target or 0) or (
        not flops and share >= BANDWIDTH_SHARE
    )
    ratios = ", ".join(f"{ratio:.2f} x {peer}" for peer, ratio in timing.ratios().items())
    cells = timing.problem.size, f"{seconds * 1e3:.3g}", rate, ratios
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
    for result in results:
        rows += [_named_row(result, timing, copy_rate) for timing in result.named]
        rows += [_drawn_row(result)] if result.drawn else []
    return _table(["Class", "Inputs", "ms", "Rate", "Speed", "Target"], rows)


def latency_table(results: dict[str, dict[str, float]], is_gpu: bool) -> str:
    limit, rows = 5 if is_gpu else 50, []
    calls = {op: times for op, times in results.items() if op != "enqueue"}
    for op, times in calls.items():
        figure = f"{times['call'] * 1e3:.1f} ms, {times['compiled']:.0f} kernels compiled"
        is_met = times["call"] * 1e3 <= limit and not times["compiled"]
        rows.append(_row(f"first {op}", figure, _verdict(limit, is_met, "≤")))
    opening = statistics.median(times["opening"] for times in calls.values())
    rows.append(_row("opening the context, before those", f"{opening * 1e3:.0f} ms", ""))
    ours, by_hand = results["enqueue"]["galileo"], results["enqueue"]["by_hand"]
    figure = f"{ours * 1e6:.2f} µs, {ours / by_hand:.2f} x by hand"
    rows.append(_row("enqueueing a small add", figure, _verdict(1.3, ours <= 1.3 * by_hand, "≤")))
    return _table(["From C", "Time", "Target"], rows)


def chart(results: list[ClassResult], title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    bars = [(r.name, timing) for r in results for timing in r.named if timing.ratios()]
    ratios = [_first_ratio(timing) for _, timing in bars]
    labels = [
        f"{name}, {t.problem.size.partition(',')[0]} ({next(iter(t.ratios()))})" for name, t in bars
    ]
    figure = Figure(figsize=(9, 1.2 + 0.27 * len(bars)), layout="constrained")
    axes = figure.subplots()
    colours = ["tab:blue" if ratio >= 1 else "tab:orange" for ratio in ratios]
    axes.bar_label(axes.barh(labels, ratios, color=colours), fmt="%.2f", padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.margins(x=0.08, y=0.01)
    axes.set(title=title, xlabel="Galileo's speed as a multiple of the peer's")
    figure.savefig(path, dpi=100)
