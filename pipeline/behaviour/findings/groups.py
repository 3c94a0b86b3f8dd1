"""Groups that spoil the figures: those that convert far worse than the rest, and fleets."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.explanations.contrast import z_scores
from clickscape.pipeline.behaviour.findings.evidence import FEWEST_VISITORS, Found, Site, needed_z
from clickscape.pipeline.behaviour.goals.leaving import telling_attributes
from clickscape.pipeline.privacy.quotes import marked
from clickscape.pipeline.wording import counted, percent

FAR_WORSE = 0.65  # of the others' rate, at most
OUTCOME = 0.95  # if this share of the others reach the goal, the attribute only records who did, as a plan does
INFLATING = 0.05  # of the visitors at a step
NOTABLE_FLEETS = 0.01  # of all visitors


def lagging_groups(site: Site) -> Iterator[Found]:
    """Each value of an attribute against the other known values: at each step, and from start to goal."""
    if not site.conversions.steps:
        return
    depth, reached, last = site.conversions.depth, site.conversions.reached, len(site.conversions.steps) - 1
    stretches = {step: (site.people & (depth > step), (depth > step + 1) | reached) for step in range(last)}
    stretches[-1] = site.people, reached
    known = telling_attributes(site.log.log.attributes)
    attributes = {name: pd.factorize(values.mask(values == "")) for name, values in known.items()}
    tests = len(stretches) * sum((np.bincount(code + 1) >= FEWEST_VISITORS).sum() for code, _ in attributes.values())
    for name, (code, values) in attributes.items():
        tables = {step: _rates(code, len(values), *sides) for step, sides in stretches.items()}
        table = pd.concat(tables, names=["step", "value"]).reset_index()
        table = table[~table["value"].map(tables[-1]["usual"] >= OUTCOME).astype(bool)]
        table = table[(table["z"] <= -needed_z(tests)) & (table["rate"] <= FAR_WORSE * table["usual"])]
        # A step that fails says more than the low rate that follows from it.
        table = table[table["lost"] >= FEWEST_VISITORS].assign(overall=lambda kept: kept["step"] < 0)
        for row in table.sort_values(["overall", "z"]).drop_duplicates("value").itertuples():
            there, went_on = stretches[row.step]
            who, target = f"{name} “{marked(values[row.value])}”", last if row.overall else row.step + 1
            rates = f"{percent(row.rate)} against {percent(row.usual)}"
            way = "reach" if row.overall else f"go on from {site.step_name(row.step)} to"
            yield Found(
                "group",
                f"{name}={values[row.value]}",
                f"With {who}, far fewer {way} {site.step_name(target)}",
                f"{row.hits:,} of {row.tried:,} do: {rates} with any other {name}. "
                f"At the others’ rate about {row.lost:,.0f} more would.",
                np.flatnonzero(there & ~went_on & (code == row.value)),
                row.lost * site.worth(target),
                attribute=name,
            )


def _rates(code: np.ndarray, values: int, there: np.ndarray, went_on: np.ndarray) -> pd.DataFrame:
    tried, hits = (np.bincount(code[who & (code >= 0)], minlength=values) for who in (there, there & went_on))
    others = hits.sum() - hits, tried.sum() - tried
    rate, usual = hits / np.maximum(tried, 1), others[0] / np.maximum(others[1], 1)
    columns = {"tried": tried, "hits": hits, "rate": rate, "usual": usual, "lost": tried * (usual - rate)}
    return pd.DataFrame(columns | {"z": z_scores(hits, tried, *others)})


def scripted_traffic(site: Site, fleet: np.ndarray, present: np.ndarray) -> Iterator[Found]:
    """One finding for all fleets. `fleet` is each visitor's, or -1, and `present` whether they came in the period."""
    scripted, depth = (fleet >= 0) & present, site.conversions.depth
    shares = [scripted[depth > step].mean() if (depth > step).any() else 0 for step in range(len(site.step_events))]
    inflated = max(shares, default=0) >= INFLATING
    step = int(np.argmax(shares)) if inflated else 0
    members = np.flatnonzero(scripted & (depth > step) if inflated else scripted)
    if len(members) < (FEWEST_VISITORS if inflated else max(FEWEST_VISITORS, NOTABLE_FLEETS * present.sum())):
        return
    count = len(np.unique(fleet[members]))
    evidence = f"{counted(len(members), 'id')} in {counted(count, 'fleet')} repeat the same steps far beyond chance."
    title = f"{percent(len(members) / present.sum())} of the visitors are scripts"
    if inflated:
        title = f"A script inflates {site.step_name(step)}: {percent(shares[step])} of its visitors are not people"
    if inflated and step + 1 < len(shares) and (others := depth[(depth > step) & ~scripted]).size:
        rates = (percent((each > step + 1).mean()) for each in (depth[depth > step], others))
        evidence += " With them {} go on to {beyond}, and without them {}.".format(
            *rates, beyond=site.step_name(step + 1)
        )
    if not site.people[members].any():
        evidence += " They are left out here, but will be in your other reports."
    yield Found("fleet", "", title, evidence, members, len(members) * (1 if inflated else 0.25))
