"""Build the index of an ontology's entries, and open it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import tally, unit
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.addresses import address_keys, listings
from clickscape.pipeline.interests.classifier.postings import Postings, mapped, strongest
from clickscape.pipeline.interests.classifier.tree import lineages, with_ancestors
from clickscape.pipeline.interests.classifier.words import count_terms, stop_words
from clickscape.pipeline.progress import Report, silent

INDEXING = "Indexing"


def build_index(entries: Iterable[pd.DataFrame], folder: Path, report: Report = silent) -> None:
    """Batches have the text columns url, title, description and category. `folder` is empty."""
    stop = stop_words()
    parts, keys, paths, listed = [], [], [], []
    for batch in entries:
        parts.append(count_terms(batch["title"] + " " + batch["description"], stop))
        keys.append(address_keys(batch["url"][batch["url"] != ""]))
        paths.append(batch["category"])
        listed.append((batch["url"] != "").to_numpy())
    if not sum(map(len, paths)):
        raise InputError("The ontology has no entries.")
    report(INDEXING, 0)
    path = pd.concat(paths)
    categories = with_ancestors(set(path))
    owner, lineage = categories.get_indexer(path), lineages(categories)
    parts.append(count_terms(categories.str.removeprefix("Top"), stop))
    terms = np.unique(np.concatenate([p.terms for p in parts]))
    all_ = sparse.vstack(
        [
            sparse.csr_array(
                (p.matrix.data, np.searchsorted(terms, p.terms)[p.matrix.indices].astype(np.int32), p.matrix.indptr),
                (p.matrix.shape[0], len(terms)),
            )
            for p in parts
        ],
        format="csr",
    )
    idf = np.log((all_.shape[0] + 1) / np.bincount(all_.indices)).astype(np.float32)
    all_ = unit(all_ @ sparse.diags_array(idf))
    docs, names = all_[: len(owner)], all_[len(owner) :]
    Postings.of(docs.T.tocsr(), owner).save(folder, "entries")
    own = unit(unit(tally(owner, np.arange(len(owner)), (len(categories), len(owner))) @ docs) + 0.3 * names)
    Postings.of(strongest(own.T.tocsr(), 1000), np.arange(len(categories))).save(folder, "categories")
    at = owner[np.concatenate(listed)]
    for name, array in {
        "terms": terms,
        "idf": idf,
        "lineage": lineage,
        **listings(np.concatenate(keys), at, lineage[at, 1]),
    }.items():
        np.save(folder / f"{name}.npy", array)
    categories.to_frame(name="path").to_parquet(folder / "categories.parquet", index=False)
    (folder / "stop_words.json").write_text(json.dumps(sorted(stop)))
