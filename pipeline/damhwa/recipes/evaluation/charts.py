"""Where the marks of a line chart go. The report's template draws them as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# About a phone's width, so that the lettering keeps its size there.
WIDTH, HEIGHT = 340, 210
LEFT, RIGHT, TOP, BOTTOM = 36, 332, 12, 168
_MOST_STEPS = 5


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    label: str
    share: float


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: dict[str, list[Point]]
    """By system."""


def _round_step(highest: float) -> float:
    """The smallest of 1, 2, 5, 10, ... at any scale that reaches `highest` in a few steps."""
    scale = 10.0 ** math.floor(math.log10(highest / _MOST_STEPS))
    return next(size * scale for size in (1, 2, 5, 10, 20) if size * scale * _MOST_STEPS >= highest)


def line_chart(
    title: str, x_title: str, labels: Sequence[str], series: Mapping[str, Sequence[float | None]]
) -> Chart | None:
    """Shares as percentages, on an axis from zero. There is no chart where there is no value."""
    shares = [share for own in series.values() for share in own if share is not None]
    if not shares:
        return None
    highest = round(100 * max(shares), 6) or 1
    step = _round_step(highest)
    steps = math.ceil(round(highest / step, 6))

    def height(percentage: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * percentage / (steps * step), 1)

    x_ticks = [(round(LEFT + (RIGHT - LEFT) * (at + 0.5) / len(labels), 1), label) for at, label in enumerate(labels)]
    y_ticks = [(height(at * step), f"{at * step:g}") for at in range(steps + 1)]
    lines = {
        name: [
            Point(x, height(100 * share), label, share)
            for (x, label), share in zip(x_ticks, own, strict=True)
            if share is not None
        ]
        for name, own in series.items()
    }
    return Chart(title, x_title, x_ticks, y_ticks, lines)
