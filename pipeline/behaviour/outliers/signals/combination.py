"""The signal for an unusual combination: two ordinary actions that are hardly ever done by the same visitor."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding
from clickscape.pipeline.behaviour.outliers.rules import CONFIDENCE, Cases, Rules, chosen, firmest_broken


def combination(events: EventArrays) -> Iterator[Finding]:
    """Yield the pair of a visitor's actions that falls furthest short of the visitors whom chance would give it."""
    rules = events.norm("exclusions", lambda: _exclusions(events))
    cases = Cases.of(events, rules)

    def say(visitor: int, rule: int) -> str:
        return (
            f"{events.texts[rules.source.item(rule)]}, and also: {events.texts[rules.target.item(rule)]}. "
            f"Each is common, but {events.reference.among(rules.broken.item(rule))} did both, "
            f"where chance would give {rules.visitors.item(rule):,.0f}."
        )

    yield firmest_broken(events, "of exclusions", rules, cases, cases.targets > 0, say)


def _exclusions(events: EventArrays) -> Rules:
    """Return a rule from the rarer action of each pair. Its `visitors` are those expected if they were independent."""
    common, both = events.together
    expected = np.outer(both.diagonal(), both.diagonal() / events.visitors)
    return chosen(common, np.tril(np.maximum(both, 1) <= (1 - CONFIDENCE) * expected), both, expected)
