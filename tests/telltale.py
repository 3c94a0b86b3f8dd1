"""A simulated log whose ids and sensitive pages are easy to find in anything that is made from it."""

import re

import numpy as np
import pandas as pd

VISITORS, LETTERS = 120, "abcdefghijkl"
SCRAPER, PATIENT = "Zqxaa|K-1000", "Zqxab|K-1001"
ID = "(?i)zqx[a-z]{2}"
ACCOUNT = "acctq"
SENSITIVE = r"(?i)diabet|insulin|glucom|dosage"  # only the first is sensitive by its plain words
PAGES = {
    "/guides/python-programming": "Python programming tutorial",
    "/guides/linux-software": "Linux software and servers",
    "/sport/football-league": "Football league results",
    "/sport/tennis-players": "Tennis players and tournaments",
    "/care/diabetes-diet": "Diabetes diet",
    "/care/insulin": "Insulin and vaccines for patients",
}


def telltale_log():
    rng, paths, rows = np.random.default_rng(0), list(PAGES), []
    for number in range(VISITORS):
        visitor, start = (
            f"Zqx{LETTERS[number // 12]}{LETTERS[number % 12]}|K-{1000 + number}",
            pd.Timestamp("2024-03-01") + pd.Timedelta(hours=number),
        )
        own = [paths[(number + 1) % 3 * 2 + at] for at in rng.integers(2, size=8)]
        events = [("pageview", path, PAGES[path], "", "") for path in own]
        events.append(("click", own[-1], PAGES[own[-1]], "a.more", "Dosage table" if "care" in own[0] else "More"))
        events.append(("pageview", f"/u/{visitor.replace('|', '%7C')}", f"Page of {visitor}", "", ""))
        events.append(("error", paths[0], PAGES[paths[0]], "", f"No access for {visitor.replace('|', ' ').upper()}"))
        if visitor in (SCRAPER, PATIENT):
            path = paths[-1] if visitor == PATIENT else paths[0]
            caption = "Glucometer" if visitor == PATIENT else f"Retry {visitor.replace('|', '/')}"
            others = [events[0], events[8]] if visitor == PATIENT else events[-2:]
            events += [("click", path, PAGES[path], f"button.b{number}", caption), *others] * 20
        times = start + pd.to_timedelta(rng.uniform(5, 40, len(events)).cumsum(), "s")
        rows += [
            (
                visitor,
                time,
                kind,
                f"https://site.test{path}",
                *rest,
                f"{ACCOUNT}{number % 7}",
                ("free", "pro")[number % 2],
            )
            for time, (kind, path, *rest) in zip(times, events, strict=True)
        ]
    columns = ["visitor", "time", "type", "url", "title", "selector", "value", "org_id", "plan"]
    return pd.DataFrame(rows, columns=columns)


def told(text):
    """Which secrets a text gives away."""
    return {name for name, mark in (("id", ID), ("account", ACCOUNT), ("topic", SENSITIVE)) if re.search(mark, text)}
