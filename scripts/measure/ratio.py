"""The ratio of paired measurements, with its 95% interval and a verdict.

The estimate is Hodges and Lehmann's, on the logarithms of the pairs' ratios: the median of the
means of every two of them. Its interval is the one that inverts Wilcoxon's signed-rank test. That
asks only that the noise in a logarithm is as likely positive as negative, which holds on any
machine if a coin decides which side of a pair is measured first. Outliers hardly move it.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

# With fewer, even pairs that all agree do so by chance more than once in twenty times.
LEAST_PAIRS = 6

# The estimate takes time and memory in the square of the pairs, so more than this are averaged.
MOST_PAIRS = 2000

_TAIL = 0.025
_MOST_PAIRS_COUNTED_EXACTLY = 50


@dataclass(frozen=True)
class Ratio:
    estimate: float
    low: float
    high: float

    def is_narrow(self, precision: float) -> bool:
        """Whether it is known to within `precision`, or to a fifth of its distance from 1."""
        half_width = math.log(self.high / self.low) / 2
        return half_width <= max(math.log1p(precision), abs(math.log(self.estimate)) / 5)

    def verdict(self, margin: float) -> str:
        """What the second side is. The whole interval must be more than `margin` away from 1."""
        if self.low > 1 + margin:
            return "faster"
        return "slower" if self.high < 1 / (1 + margin) else "no difference"


def paired_ratio(first: Sequence[float], second: Sequence[float]) -> Ratio | None:
    """First over second, or `None` for too few pairs."""
    if len(first) < LEAST_PAIRS:
        return None
    logs = [math.log(a / b) for a, b in zip(first, second)]
    logs = [statistics.fmean(logs[at::MOST_PAIRS]) for at in range(min(len(logs), MOST_PAIRS))]
    means = sorted((a + b) / 2 for index, a in enumerate(logs) for b in logs[index:])
    outside = critical_rank_sum(len(logs))
    return Ratio(*map(math.exp, (statistics.median(means), means[outside], means[-1 - outside])))


def critical_rank_sum(pairs: int) -> int:
    """The largest sum of positive ranks that chance stays at or under once in forty times."""
    total = pairs * (pairs + 1) // 2
    if pairs > _MOST_PAIRS_COUNTED_EXACTLY:
        chance = statistics.NormalDist(total / 2, math.sqrt(total * (2 * pairs + 1) / 12))
        return math.floor(chance.inv_cdf(_TAIL) - 0.5)
    subsets = [1] + [0] * total
    for rank in range(1, pairs + 1):
        for rank_sum in range(total, rank - 1, -1):
            subsets[rank_sum] += subsets[rank_sum - rank]
    return sum(sum(subsets[: end + 1]) <= _TAIL * 2**pairs for end in range(total)) - 1
