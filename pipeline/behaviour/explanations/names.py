"""Short, distinct names for groups, from their strongest patterns."""

from collections.abc import Iterator, Sequence

import pandas as pd

from clickscape.pipeline.wording import shortened

PLACE_FIRST = 0.6  # a place names a group better than an event does, unless it is under this share as telling
WIDER = 0.2  # and a whole section better than one page of it
AS_TELLING = 0.85  # a second place this close to the first shares the name
COMMON = 0.25  # unless this share of the others go there too
FAINT = 0.2  # a group with no stronger pattern has nothing to be named after
ONE_PAGE_SHARE = 0.6
LONGEST = 38
NAMELESS = "Mixed visits"


def name_groups(contrasts: Sequence[pd.DataFrame], one_page_shares: Sequence[float]) -> list[str]:
    """A name for each contrast. Where two would be the same, the group that it fits better keeps it."""
    names: dict[int, str] = {}
    for group in sorted(range(len(contrasts)), key=lambda group: -contrasts[group]["strength"].max()):
        options = _options(contrasts[group], one_page_shares[group] >= ONE_PAGE_SHARE)
        names[group] = next(name for name in options if name not in names.values())
    return [names[group] for group in range(len(contrasts))]


def _options(contrast: pd.DataFrame, bouncing: bool) -> Iterator[str]:
    own = 1 - contrast["elsewhere"] ** 2  # what most others do too makes a poor name
    contrast = contrast.assign(strength=contrast["strength"] * own * (1 + WIDER * (contrast["kind"] == "place")))
    ranked = contrast[contrast["strength"] > 0].nlargest(40, "strength").drop_duplicates("topic")
    places = ranked[ranked["role"] != ""]
    strongest = ranked["strength"].max()
    if ranked.empty or strongest < FAINT:
        base = NAMELESS
    elif places["strength"].max() >= PLACE_FIRST * strongest:
        base = _after_places(places, bouncing)
    else:
        base = shortened(ranked["topic"].iloc[0], LONGEST)
    yield base
    for topic in [*places["topic"], *ranked["topic"]]:
        if topic not in base:
            yield f"{base}, {shortened(topic, LONGEST // 2)}"
    number = 1
    while True:
        number += 1
        yield f"{base} ({number})"


def _after_places(places: pd.DataFrame, bouncing: bool) -> str:
    first = places.iloc[0]
    role = "bouncers" if bouncing else first["role"]
    rivals = places[(places["strength"] >= AS_TELLING * first["strength"]) & (places["section"] != first["section"])]
    rivals = rivals[rivals["elsewhere"] < COMMON]
    second = rivals["topic"].iloc[0] if len(rivals) else "other" if first["here"] < 0.5 else ""
    if second and len(pair := f"{first['topic']} & {second} {role}") <= LONGEST:
        return pair
    return f"{shortened(first['topic'], LONGEST - len(role) - 1)} {role}"
