"""Finding a step that meets the strong Wolfe conditions (Nocedal and Wright, 2006, section 3.5).

Such a step lowers the loss by a fair share of what the first slope promises, and ends where the
slope is flatter. The constants are those with which PyTorch takes the same steps.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from minitorch import Tensor

DECREASE, CURVATURE = 1e-4, 0.9
#: The search ends when its two ends differ by less than this in every parameter.
RESOLUTION = 1e-9


class Point(NamedTuple):
    """What is known at one distance along the line."""

    distance: float
    loss: float
    grad: Tensor
    slope: float


class LineSearch:
    def __init__(self, evaluate: Callable[[float], Point], start: Point, budget: int) -> None:
        self.evaluate = evaluate
        self.start = start
        #: How many more points may be evaluated, after the first.
        self.budget = budget

    def find(self, distance: float, scale: float) -> Point:
        """Tries `distance` first. `scale` is the largest element of the direction."""
        previous, point = self.start, self.evaluate(distance)
        for trial in range(self.budget):
            if not self.has_fallen(point) or (trial > 1 and point.loss >= previous.loss):
                return self.zoom(previous, point, scale)
            if self.is_flat(point):
                return point
            if point.slope >= 0:
                return self.zoom(previous, point, scale)
            nearest = point.distance + (point.distance - previous.distance) / 100
            further = lowest_of_cubic(previous, point, nearest, 10 * point.distance)
            previous, point = point, self.spend(further)
        return self.start if self.start.loss <= point.loss else point

    def zoom(self, one: Point, other: Point, scale: float) -> Point:
        """Narrows an interval that holds a good step."""
        best, worst = (one, other) if one.loss <= other.loss else (other, one)
        was_at_edge = False
        while self.budget > 0 and abs(best.distance - worst.distance) * scale >= RESOLUTION:
            left, right = sorted([best.distance, worst.distance])
            distance = lowest_of_cubic(best, worst, left, right)
            # A point near an end narrows the interval too little, so that may happen only once.
            margin = (right - left) / 10
            inside = min(max(distance, left + margin), right - margin)
            if was_at_edge or not left < distance < right:
                distance = inside
            was_at_edge = distance != inside

            point = self.spend(distance)
            if not self.has_fallen(point) or point.loss >= best.loss:
                best, worst = (best, point) if best.loss <= point.loss else (point, best)
            elif self.is_flat(point):
                return point
            elif point.slope * (worst.distance - best.distance) >= 0:
                best, worst = point, best
            else:
                best = point
        return best

    def spend(self, distance: float) -> Point:
        self.budget -= 1
        return self.evaluate(distance)

    def has_fallen(self, point: Point) -> bool:
        return point.loss <= self.start.loss + DECREASE * point.distance * self.start.slope

    def is_flat(self, point: Point) -> bool:
        return abs(point.slope) <= -CURVATURE * self.start.slope


def lowest_of_cubic(one: Point, other: Point, low: float, high: float) -> float:
    """Returns the minimum of the cubic that fits two points, kept between `low` and `high`."""
    width = other.distance - one.distance
    try:
        bend = one.slope + other.slope - 3 * (other.loss - one.loss) / width
        root = math.copysign(math.sqrt(bend * bend - one.slope * other.slope), width)
        share = (other.slope + root - bend) / (other.slope - one.slope + 2 * root)
    except (ValueError, ZeroDivisionError):
        share = math.nan
    if math.isnan(share):
        # The cubic has no minimum.
        return (low + high) / 2
    return min(max(other.distance - width * share, low), high)
