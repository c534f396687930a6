"""Where the marks of a trend's chart go. Across is in per cent, and down in pixels."""

from dataclasses import dataclass
from math import ceil, floor

from lexadapt.store.report.trends import FEW_REVIEWS, Trend

_TOP, _HEIGHT = 24, 130
_SPARK_HEIGHT = 28


@dataclass(frozen=True)
class Chart:
    points: list[tuple[int, int, float, int]]  # The step, its height, its mean and its reviews.
    line: str  # An SVG path in steps and pixels, broken where a step has no reviews.
    levels: list[tuple[int, float]]  # The height and the value of each line of the grid.


def chart(trend: Trend) -> Chart:
    """The axis runs between whole stars, or quarters, so that a small change looks small."""
    measure = trend.measure
    quarter = (measure.highest - measure.lowest) / 4
    known = [mean / quarter for mean in trend.means if mean is not None]
    low = min(floor(min(known)), round(measure.highest / quarter) - 1)
    high = max(ceil(max(known)), low + 1)

    def height(value: float) -> int:
        return round(_TOP + _HEIGHT * (high - value / quarter) / (high - low))

    points, line = [], ""
    for step, (mean, count) in enumerate(zip(trend.means, trend.counts, strict=True)):
        if mean is not None:
            line += f"{'L' if step and trend.counts[step - 1] else 'M'}{step} {height(mean)}"
            points.append((step, height(mean), mean, count))
    levels = [level * quarter for level in range(low, high + 1)]
    return Chart(points, line, [(height(level), level) for level in levels])


def sparkline(trend: Trend) -> str:
    """An SVG path on the whole scale. Steps are joined until they hold enough reviews to draw."""
    measure, groups = trend.measure, [[0.0, 0.0, 0.0]]
    left = sum(trend.counts)
    for step, (mean, count) in enumerate(zip(trend.means, trend.counts, strict=True)):
        if mean is None:
            continue
        if min(groups[-1][0], left) >= FEW_REVIEWS:
            groups.append([0.0, 0.0, 0.0])
        for place, value in enumerate((1, step + 0.5, measure.highest - mean)):
            groups[-1][place] += count * value
        left -= count
    across, down = 100 / len(trend.counts), _SPARK_HEIGHT / (measure.highest - measure.lowest)
    corners = (f"{across * x / n:.0f} {down * y / n:.0f}" for n, x, y in groups if n)
    return f"M{' '.join(corners)}h0"
