"""Import a made-up archive of Curlie's size and layout, and classify with it."""

import csv
import sys
import tarfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.classifier import cpu_seconds, read_pages, read_tsv
from benchmarks.process import run_process
from clickscape.pipeline.workspace.folder import Workspace

ENTRIES = 2_700_000
COPIES = 4  # of the real tree's leaves, which makes about 800,000 categories
TIMED_PAGES = 200
EVERY_BRANCH = ("--include", "world", "--include", "regional", "--include", "adult")


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    if bench.data is None:
        return {}
    odp, folder = bench.data / "odp", bench.scratch / "large-index"
    command = Path(sys.executable).with_name("clickscape")
    cost = run_process(
        command, "ontology", "import", _archive(odp, bench.scratch), "--workspace", folder, *EVERY_BRANCH
    )
    began = time.perf_counter()
    ontology = Workspace(folder).ontology
    classifier, opening = ontology.classifier(), time.perf_counter() - began
    pages = read_pages(odp / "pages.jsonl.gz").sample(TIMED_PAGES, random_state=0)
    each = pd.Series([cpu_seconds(classifier.classify, pages.iloc[[row]]) for row in range(len(pages))]) * 1000
    row: dict[str, object] = {"Entries": ontology.about.entries, "Categories": len(classifier.categories)}
    row |= {"Import (s)": cost.seconds, "Peak (MB)": round(cost.megabytes), "Open (s)": opening}
    row |= {"A page, median (ms)": each.median(), "95th percentile (ms)": each.quantile(0.95)}
    return {"Classifier: an ontology of Curlie's size": pd.DataFrame([row])}


def _archive(odp: Path, scratch: Path) -> Path:
    """Real URLs, paths and descriptions, paired at random. Each title is its host, for a vocabulary as large."""
    links, texts = read_tsv(odp / "links.tsv.gz"), read_tsv(odp / "entries.tsv.gz")["description"]
    random, numbers = np.random.default_rng(0), np.arange(ENTRIES)
    links = links.assign(title=links["url"].str.split("/").str[2]).iloc[numbers % len(links)].reset_index(drop=True)
    parts = "/Part_" + pd.Series(random.integers(COPIES, size=ENTRIES)).astype("str")
    category, paths = pd.factorize(links["category"].str.removeprefix("Top/") + parts)
    members = {
        "c": {
            "url": links["url"] + pd.Series(numbers % 7).astype("str"),
            "title": links["title"],
            "description": texts.array.take(random.integers(len(texts), size=ENTRIES)),
            "id": category,
        },
        "s": {
            "id": range(len(paths)),
            "path": paths,
            "count": np.bincount(category),
            "about": "",
            "lat": "",
            "lon": "",
        },
    }
    with tarfile.open(archive := scratch / "curlie.tar.gz", "w:gz", compresslevel=1) as packed:
        for kind, columns in members.items():
            member = scratch / f"rdf-All-{kind}.tsv"
            pd.DataFrame(columns).to_csv(
                member, sep="\t", header=False, index=False, quoting=csv.QUOTE_NONE, quotechar=None
            )
            packed.add(member, f"curlie-rdf/{member.name}")
    return archive
