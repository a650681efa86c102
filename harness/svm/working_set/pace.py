"""How many rows a step takes. It counts steps and not seconds, so that a run can be repeated exactly."""

import math

COST_GROWTH = 2.3
"""A step's time grows as this power of its rows, in every layer."""
SPARE = 1.25
"""A step over all free rows is this much larger, to admit those that are about to be."""
WHOLE_STEPS = 2.0
"""About how many such steps it takes to finish."""
GROWING = 1.1
SETTLED_GAP = 0.15
"""Above it, too many rows have yet to find their bound."""


class Pace:
    def __init__(self, rows: int, limit: int, aim: float) -> None:
        self.rows, self._first, self._limit = rows, rows, max(limit, rows)
        self._aim, self._last = aim, (0, math.inf, 0)
        self.whole = False
        """Whether a step holds all the free rows, because small steps were creeping."""

    def adjust(self, steps: int, gap: float, free: int) -> None:
        """After a round that ended with this many steps in all, this gap and this many free rows."""
        (steps_before, gap_before, free_before), self._last = self._last, (steps, gap, free)
        needed = max(math.ceil(SPARE * free), self._first)
        steady = free <= GROWING * free_before  # Else it is too early to say which rows it should hold.
        if steady and not self.whole and self.rows < needed <= self._limit:
            # With no rate to go by, half as many steps again is a cautious guess.
            remaining = steps / 2
            if gap < min(SETTLED_GAP, gap_before) and gap_before < math.inf:
                remaining = (steps - steps_before) * math.log(gap / self._aim) / math.log(gap_before / gap)
            self.whole = remaining > WHOLE_STEPS * (needed / self.rows) ** COST_GROWTH
        if self.whole:
            self.rows = min(needed, self._limit)

    def grow(self) -> bool:
        """After a round that got nowhere. False if there is no more room."""
        before = self.rows
        self._first = self.rows = min(self.rows * 3 // 2, self._limit)
        return self.rows > before
