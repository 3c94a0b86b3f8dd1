"""Simulated logs of shapes that the demo site does not have, such as a URL for each event, or very many files."""

import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import make_archive, rmtree
from tempfile import mkdtemp

import numpy as np
import pandas as pd

from benchmarks.bench import CLICKSCAPE, Bench
from benchmarks.process import run_process

DAYS = 3650
EVENTS_A_VISITOR = 20
SECTIONS = ["news", "sport", "culture", "travel", "money", "science", "food", "opinion"]
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
PAGES = """
import sys, time
from clickscape.pipeline.analysis import open_log
analysis = open_log(sys.argv[1], workspace=sys.argv[2])
analysis.ids
began = time.process_time()
analysis.inventory.event_table(), analysis.inventory.template_table(), analysis.health.notices
print(time.process_time() - began)
began = time.process_time()
analysis.with_interests().interests().profile.tree
print(time.process_time() - began)
"""
Write = Callable[[pd.DataFrame, Path], object]
WRITERS: dict[str, Write] = {
    "csv": lambda events, path: events.to_csv(path, index=False),
    "csv.gz": lambda events, path: events.to_csv(path, index=False),
    "jsonl": lambda events, path: events.to_json(path, orient="records", lines=True),
    "parquet": lambda events, path: events.to_parquet(path, index=False),
}


def phrases(count: int, words: int, random: np.random.Generator) -> pd.Series:
    """Made-up words with spaces between them, from a vocabulary of 20,000."""
    vocabulary = np.array(["".join(each) for each in random.choice(SYLLABLES, (20_000, 3))], object)
    return pd.Series([" ".join(row) for row in random.choice(vocabulary, (count, words))], dtype="str")


def page_views(count: int, pages: int, words: int = 4, titled: bool = True) -> pd.DataFrame:
    """Ten years of a news site with `pages` articles. Each visitor comes once, and mostly keeps to one section."""
    random = np.random.default_rng(0)
    visitor = np.sort(random.integers(count // EVENTS_A_VISITOR, size=count))
    start = np.sort(random.integers(DAYS * 86_400, size=visitor.max() + 1))[visitor]
    seconds = start + pd.Series(random.integers(2, 90, count)).groupby(visitor).cumsum()
    section = np.where(random.random(count) < 0.8, visitor, random.integers(99, size=count)) % len(SECTIONS)
    headline = phrases(pages, words, random).take(random.permutation(count) % pages).reset_index(drop=True)
    events = {
        "visitor": pd.Series(visitor).map("v{}".format),
        "time": pd.to_datetime(seconds, unit="s", origin="2015-01-01").astype("str"),
        "event": "page_view",
        "url": "https://daily.example/"
        + pd.Series(SECTIONS).take(section).array
        + "/"
        + headline.str.replace(" ", "-"),
        "title": headline.str.capitalize() + " | The Daily",
    }
    return pd.DataFrame(events).drop(columns=[] if titled else "title")


def with_odd_title(title: str) -> pd.DataFrame:
    events = page_views(30_000, 50)
    return events.assign(title=events["title"].mask(events["url"] == events["url"][0], title))


def with_changed(change: Callable[[pd.DataFrame, pd.Series], pd.DataFrame]) -> pd.DataFrame:
    """`change` gets 300,000 page views, and a phrase for about half of them, each a new one. The rest have NaN."""
    random, events = np.random.default_rng(1), page_views(300_000, 50)
    return change(events, phrases(len(events), 3, random).where(random.random(len(events)) < 0.5))


def one_file(make: Callable[[], pd.DataFrame], path: Path) -> None:
    make().to_csv(path, index=False)


def daily_files(suffix: str, path: Path, count: int = 300_000, days: int = DAYS) -> None:
    path.mkdir()
    events = page_views(count, 50)
    for day, some in list(events.groupby(events["time"].str[:10]))[:days]:
        WRITERS[suffix](some, path / f"{day}.{suffix}")


def zipped_files(path: Path) -> None:
    daily_files("csv", folder := path.with_suffix(".days"))
    Path(make_archive(str(folder), "zip", folder)).replace(path)
    rmtree(folder)


CHANGES: dict[str, Callable[[pd.DataFrame, pd.Series], pd.DataFrame]] = {
    "half of them by one visitor": lambda log, text: log.assign(visitor=log["visitor"].where(text.isna(), "v0")),
    "a visitor for each": lambda log, _: log.assign(visitor=log.index),
    "150,000 event names": lambda log, text: log.assign(event=text.fillna(log["event"])),
    "150,000 buttons": lambda log, text: log.assign(
        event=log["event"].where(text.isna(), "click"), selector="button." + text.str.replace(" ", "-"), value=text
    ),
    "150,000 error messages": lambda log, text: log.assign(event=log["event"].where(text.isna(), "error"), value=text),
    "20,000 hosts": lambda log, text: log.assign(
        url="https://" + text.fillna("daily").str[:6] + log["url"].str.removeprefix("https://daily")
    ),
    "200 further columns": lambda log, _: log.join(
        pd.DataFrame({f"field_{i}": pd.factorize(log["visitor"])[0] * i // 7 % 4 for i in range(1, 201)}).map(
            "abcd".__getitem__
        )
    ),
}
SHAPES: dict[str, Callable[[Path], None]] = {
    "A million events on a million titled URLs": partial(one_file, partial(page_views, 10**6, 10**6)),
    "The same without titles": partial(one_file, partial(page_views, 10**6, 10**6, titled=False)),
    "300,000 events in one file": partial(one_file, partial(page_views, 300_000, 50)),
    **{f"The same in {DAYS:,} files, {suffix}": partial(daily_files, suffix) for suffix in WRITERS},
    f"The same in {DAYS:,} files, in a zip": zipped_files,
    "30,000 events with 10 KB URLs and titles": partial(one_file, partial(page_views, 30_000, 30_000, 1450)),
    "30,000 ordinary events": partial(one_file, partial(page_views, 30_000, 50)),
    "The same with a title of 40,000 spaces": partial(one_file, partial(with_odd_title, f"A{' ' * 40_000}title")),
    **{f"300,000 events, {name}": partial(one_file, partial(with_changed, change)) for name, change in CHANGES.items()},
}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    rows = []
    for number, (name, write) in enumerate(SHAPES.items()):
        if not (log := bench.logs / f"shape-{number}").exists():
            write(draft := Path(mkdtemp(dir=bench.logs), log.name))
            draft.replace(log)
        folder = Path(mkdtemp(dir=bench.scratch))
        row = [name, _cost(CLICKSCAPE, "analyze", log, "--out", folder / "out", "--workspace", folder), "", "", ""]
        if not log.is_dir():
            pages = subprocess.check_output([sys.executable, "-c", PAGES, log, folder], text=True)
            row[2:4] = (f"{float(seconds):.1f} s" for seconds in pages.split())
            row[4] = _cost(
                CLICKSCAPE, "report", log, "--out", folder / "report.html", "--workspace", mkdtemp(dir=folder)
            )
        rows.append(row)
    table = pd.DataFrame(rows, columns=["Log", "analyze", "Then Data", "Then Interests", "report"])
    return {"Shapes: CPU seconds of a command in an empty workspace, and of a page’s tables": table}


def run_counted(*command: str | Path) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a process."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    megabytes = run_process(*command).megabytes
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, megabytes


def _cost(*command: str | Path) -> str:
    return "{:.1f} s, {:,.0f} MB".format(*run_counted(*command))
