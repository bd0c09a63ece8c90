"""The report's plots, each as an SVG element."""

import contextlib
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from speedbonbon.replays.fairplay.policy import Rule

_BLUE, _RED, _GREY = "#3b6fb6", "#c2402f", "#5b6270"
_WHOLE_NUMBER = "{x:,.0f}"


class Histogram(NamedTuple):
    edges: Sequence[float]
    counts: Sequence[int]


def scores(histogram: Histogram) -> str:
    with _plot("score", "runs") as (axes, svg):
        axes.stairs(histogram.counts, histogram.edges, fill=True, color=_BLUE)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(StrMethodFormatter(_WHOLE_NUMBER))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return _element(svg)


def chain_lengths(counts: Mapping[int, int]) -> str:
    with _plot("steps", "chains (log scale)") as (axes, svg):
        axes.bar(list(counts), list(counts.values()), color=_BLUE)
        axes.set_xticks(range(1, max(counts) + 1))
        _count_by_powers_of_ten(axes, max(counts.values()))
    return _element(svg)


def survival(curves: Mapping[str, Sequence[float]]) -> str:
    """Each curve has the share that outlasts heat 1, heat 2 and so on."""
    with _plot("heats played", "not topped out") as (axes, svg):
        for label, shares in curves.items():
            axes.plot([1, *shares], marker=".", label=label)
        axes.set_ylim(0, 1.05)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(frameon=False)
    return _element(svg)


def rejections(counts: Mapping[str, int]) -> str:
    with _plot("runs", "") as (axes, svg):
        bars = axes.barh(list(counts), list(counts.values()), height=0.6, color=_RED)
        axes.bar_label(bars, fmt=_WHOLE_NUMBER.replace("x", ""), padding=3)
        axes.set_ylim(max(len(counts), 4) - 0.5, -0.5)
        axes.margins(x=0.12)
        axes.grid(visible=False)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return _element(svg)


def spread(histogram: Histogram, rule: Rule) -> str:
    with _plot("value", "runs (log scale)") as (axes, svg):
        axes.stairs(histogram.counts, histogram.edges, fill=True, color=_BLUE)
        left, right = axes.get_xlim()
        suspect_end = left if rule.low_is_suspect else right
        axes.axvspan(rule.threshold, suspect_end, color=_RED, alpha=0.08, linewidth=0)
        axes.axvline(rule.threshold, color=_RED)
        axes.set_xlim(left, right)
        _count_by_powers_of_ten(axes, max(histogram.counts))
    return _element(svg)


def _count_by_powers_of_ten(axes: Axes, largest: int) -> None:
    """What matters is rare: the long chain, the run past a threshold."""
    axes.set_yscale("log")
    axes.set_ylim(0.5, max(10, 1.5 * largest))
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(StrMethodFormatter(_WHOLE_NUMBER))


@contextlib.contextmanager
def _plot(x_label: str, y_label: str) -> Iterator[tuple[Axes, io.StringIO]]:
    """The text is filled when the block ends."""
    svg = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none", "font.size": 9}):
        figure = Figure((4.6, 2.8), layout="constrained")
        axes = figure.subplots()
        axes.set(xlabel=x_label, ylabel=y_label, axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(_GREY)
        axes.grid(axis="y", alpha=0.3)
        yield axes, svg
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )


def _element(svg: io.StringIO) -> str:
    document = svg.getvalue()
    return document[document.index("<svg") :]
