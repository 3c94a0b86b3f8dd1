"""The demo: the simulated software site, with some scrapers to find and three things to fix."""

from dataclasses import replace

import pandas as pd

from clickscape.sample_data.problems import broken_page, failing_device, wall
from clickscape.sample_data.simulator import DEMO_SCRAPERS, Simulation, simulate

PLANTED = ((broken_page, "/enterprise/security"), (wall, "/contact-sales"), (failing_device, "/billing"))


def simulate_demo() -> Simulation:
    """The odd visitors meet no problem, so that each keeps the stretch that makes them odd."""
    site = simulate(scrapers=DEMO_SCRAPERS)
    is_odd = site.events["vid"].isin(site.truth["visitor"][site.truth["oddity"] != ""])
    events = site.events[~is_odd]
    for seed, (plant, path) in enumerate(PLANTED):
        events = plant(events, seed, path)
    events = pd.concat([events, site.events[is_odd]]).sort_values("timeCreate", kind="stable", ignore_index=True)
    return replace(site, events=events)
