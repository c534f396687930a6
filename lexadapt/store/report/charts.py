"""A trend as SVG. Across is in per cent, and down in pixels.

Charts are strokes and text, since print and forced colours drop backgrounds.
"""

from functools import cache
from math import ceil, floor

from lexadapt.store.report.spans import Spans
from lexadapt.store.report.trends import FEW_REVIEWS, RATING, Trend
from lexadapt.store.report.wording import days, short_number, value

_TOP, _HEIGHT = 24, 130
_SPARK_HEIGHT = 28


def chart(trend: Trend, spans: Spans) -> str:
    """The axis runs between whole stars, or quarters, so that a small change looks small.

    It holds no text of a user's. A template would be too slow to draw one for every item.
    """
    measure, count_steps = trend.measure, len(spans.steps)
    quarter = (measure.highest - measure.lowest) / 4
    known = [mean for mean in trend.means if mean is not None]
    low = min(floor(min(known) / quarter), round(measure.highest / quarter) - 1)
    high = max(ceil(max(known) / quarter), low + 1)

    def down(mean: float) -> int:
        return round(_TOP + _HEIGHT * (high - mean / quarter) / (high - low))

    title, unit = ("Average rating", "★") if measure is RATING else ("Positive reviews", "")
    grid = line = dots = counts = ""
    for level in range(low, high + 1):
        y, label = down(level * quarter), value(level * quarter, measure, 0) + unit
        grid += f'<line x2="100%" y1="{y}" y2="{y}"/>'
        grid += f'<text class="level" x="100%" dx="6" y="{y + 4}">{label}</text>'
    if trend.change:
        x = across(trend.change.since - 0.5, count_steps)
        grid += f'<line class="since" x1="{x}" x2="{x}" y2="166"/>'
    for step, (mean, count) in enumerate(zip(trend.means, trend.counts, strict=True)):
        x = across(step, count_steps)
        counts += f'<text x="{x}" y="218">{short_number(count)}</text>'
        if mean is not None:
            y = down(mean)
            line += f"{'L' if step and trend.counts[step - 1] else 'M'}{step} {y}"
            thin = ' class="thin"' * (count < FEW_REVIEWS or spans.steps[step].is_partial)
            dots += f'<circle cx="{x}" cy="{y}" r="4"{thin}/>'
            dots += f'<text x="{x}" y="{y - 9}">{value(mean, measure)}</text>'
    first, last = value(known[0], measure), value(known[-1], measure)
    return (
        '<div class="chart" tabindex="0" role="group" aria-label="Chart">'
        f'<svg style="--steps:{count_steps}" height="226" role="img"'
        f' aria-label="{title} by {spans.unit}, from {first} to {last}"><use href="#axis"/>{grid}'
        f'<svg viewBox="-.5 0 {count_steps} 226" preserveAspectRatio="none">'
        f'<path d="{line}"/></svg>{dots}<g class="counts">{counts}</g></svg></div>'
        f'<p class="note">{_legend(trend, spans)}</p>'
    )


def _legend(trend: Trend, spans: Spans) -> str:
    partial = ", and ".join(days(each.first, each.last) for each in spans.steps if each.is_partial)
    notes = {
        "The dashed line marks the change.": trend.change,
        f"A hollow dot has under {FEW_REVIEWS} reviews.": any(
            0 < count < FEW_REVIEWS for count in trend.counts
        ),
        f"* Only part of a {spans.unit}: {partial}.": partial,
    }
    return " ".join(note for note, applies in notes.items() if applies)


@cache
def across(step: float, count_steps: int) -> str:
    return f"{100 * (step + 0.5) / count_steps:.1f}%"


def sparkline(trend: Trend) -> str:
    """An SVG path on the whole scale. Steps are joined until they hold enough reviews to draw."""
    measure, groups = trend.measure, [(0, 0.0, 0.0)]
    left = sum(trend.counts)
    for step, (mean, count) in enumerate(zip(trend.means, trend.counts, strict=True)):
        if mean is None:
            continue
        if min(groups[-1][0], left) >= FEW_REVIEWS:
            groups.append((0, 0.0, 0.0))
        n, x, y = groups[-1]
        groups[-1] = (n + count, x + count * (step + 0.5), y + count * (measure.highest - mean))
        left -= count
    width, height = 100 / len(trend.counts), _SPARK_HEIGHT / (measure.highest - measure.lowest)
    corners = (f"{width * x / n:.0f} {height * y / n:.0f}" for n, x, y in groups if n)
    return f"M{' '.join(corners)}h0"
