"""Index a made-up ontology of Curlie's size, as a process of its own: python -m benchmarks.large_index ODP FOLDER."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.classifier import read_tsv
from clickscape.pipeline.arrays import batches
from clickscape.pipeline.interests.classifier.index import build_index

ENTRIES, BATCH = 2_700_000, 50_000
COPIES = 4  # of the real tree's leaves, which makes about 800,000 categories


def entries(odp: Path) -> Iterator[pd.DataFrame]:
    """Real URLs, paths and descriptions, paired at random. Each title is its host, for a vocabulary as large."""
    links, texts = read_tsv(odp / "links.tsv.gz"), read_tsv(odp / "entries.tsv.gz")["description"]
    random = np.random.default_rng(0)
    for rows in batches(ENTRIES, BATCH):
        numbers = np.arange(rows.start, rows.stop)
        batch = links.iloc[numbers % len(links)].reset_index(drop=True)
        yield batch.assign(
            url=batch["url"] + pd.Series(numbers // len(links)).astype("str"),
            title=batch["url"].str.split("/").str[2].fillna(""),
            description=texts.array.take(random.integers(len(texts), size=len(batch))),
            category=batch["category"] + "/Part_" + pd.Series(random.integers(COPIES, size=len(batch))).astype("str"),
        )


if __name__ == "__main__":
    source, folder = map(Path, sys.argv[1:])
    folder.mkdir()
    build_index(entries(source), folder)
