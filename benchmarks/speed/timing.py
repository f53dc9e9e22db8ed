"""The one stopwatch, and Markdown tables."""

import time
from contextlib import contextmanager

import numpy as np


class Times(list):
    """Milliseconds."""

    @contextmanager
    def one(self):
        began = time.perf_counter()
        yield
        self.append(1000 * (time.perf_counter() - began))

    @property
    def median(self):
        return float(np.median(self))

    def __str__(self):
        return self._figures(self.median, np.percentile(self, 95))

    @property
    def brief(self):
        """The median alone, for runs too few to have a 95th percentile."""
        return self._figures(self.median)

    def _figures(self, *values):
        digits = 2 if self.median < 1 else 1 if self.median < 100 else 0
        return " / ".join(f"{value:,.{digits}f}" for value in values)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))
