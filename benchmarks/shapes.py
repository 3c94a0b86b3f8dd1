"""Simulated logs of shapes that the demo site does not have: a URL for each event, many files, and very long texts."""

import resource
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
DATA_PAGE = """
import sys
from clickscape.pipeline.analysis import open_log
analysis = open_log(sys.argv[1], workspace=sys.argv[2])
analysis.inventory.event_table(), analysis.inventory.template_table(), analysis.health.notices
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


SHAPES: dict[str, Callable[[Path], None]] = {
    "A million events on a million titled URLs": partial(one_file, partial(page_views, 10**6, 10**6)),
    "The same without titles": partial(one_file, partial(page_views, 10**6, 10**6, titled=False)),
    "300,000 events in one file": partial(one_file, partial(page_views, 300_000, 50)),
    **{f"The same in {DAYS:,} files, {suffix}": partial(daily_files, suffix) for suffix in WRITERS},
    f"The same in {DAYS:,} files, in a zip": zipped_files,
    "30,000 events with 10 KB URLs and titles": partial(one_file, partial(page_views, 30_000, 30_000, 1450)),
    "30,000 ordinary events": partial(one_file, partial(page_views, 30_000, 50)),
    "The same with a title of 40,000 spaces": partial(one_file, partial(with_odd_title, f"A{' ' * 40_000}title")),
}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    rows = []
    for number, (name, write) in enumerate(SHAPES.items()):
        if not (log := bench.logs / f"shape-{number}").exists():
            write(draft := Path(mkdtemp(dir=bench.logs), log.name))
            draft.replace(log)
        folder = Path(mkdtemp(dir=bench.scratch))
        row = [name, _cost(CLICKSCAPE, "analyze", log, "--out", folder / "out", "--workspace", folder), "", ""]
        if not log.is_dir():
            row[2] = _cost(sys.executable, "-c", DATA_PAGE, log, folder)
            row[3] = _cost(CLICKSCAPE, "report", log, "--out", folder / "report.html", "--workspace", folder)
        rows.append(row)
    table = pd.DataFrame(rows, columns=["Log", "analyze", "Then the Data page’s tables", "Then report"])
    return {"Shapes: CPU seconds and peak memory of a whole process, which reads the log anew": table}


def run_counted(*command: str | Path) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a process."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    megabytes = run_process(*command).megabytes
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, megabytes


def _cost(*command: str | Path) -> str:
    return "{:.1f} s, {:,.0f} MB".format(*run_counted(*command))
