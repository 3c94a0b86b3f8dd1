"""An ontology's entries, read a batch at a time into numbers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.examples import add_examples
from clickscape.pipeline.interests.classifier.listed_sites import address_keys
from clickscape.pipeline.interests.classifier.tree import with_ancestors
from clickscape.pipeline.interests.classifier.words import Words, split_words

COMMON_WORDS = 40_000  # enough to split host names; rarer words match by chance


@dataclass(frozen=True, eq=False)
class Corpus:
    """An ontology's entries as a document-term matrix, with all else that `build_index` needs."""

    categories: pd.Index  # sorted, with ancestors
    owners: np.ndarray  # (entries,): the category of each
    terms: np.ndarray  # (terms,) uint64, sorted
    counts: sparse.csr_array  # (entries, terms)
    names: sparse.csr_array  # (categories, terms): the words in the last part of each path
    addresses: np.ndarray  # (entries, 2) uint64, as from `address_keys`
    common_words: list[str]
    examples: pd.DataFrame  # as from `add_examples`


def read_corpus(entries: Iterable[pd.DataFrame], stop: frozenset[str]) -> Corpus:
    """Tokenise batches of entries into one corpus, leaving out the `stop` words."""
    parts, addresses, paths, examples = [], [], [], pd.DataFrame()
    frequencies: Counter[str] = Counter()
    for batch in filter(len, entries):
        texts = (batch["title"] + " " + batch["description"]).str.strip()
        words = split_words(texts.tolist(), stop)
        parts.append((words.terms, words.counts()))
        addresses.append(address_keys(batch["url"].tolist()))
        paths.append(pd.factorize(batch["category"]))
        frequencies, examples = _add_frequencies(frequencies, words), add_examples(examples, texts, batch["category"])
    if not parts:
        raise InputError("The ontology has no entries.")
    categories = with_ancestors({path for _, distinct in paths for path in distinct.tolist()})
    owners = np.concatenate([categories.get_indexer(distinct).astype(np.int32)[codes] for codes, distinct in paths])
    names = split_words((path.partition("/")[2].rpartition("/")[2] for path in categories.tolist()), stop)
    terms = np.unique(np.concatenate([names.terms, *(own for own, _ in parts)]))
    counts = sparse.vstack([_renumbered(*part, terms) for part in parts], format="csr")
    named, common = _renumbered(names.terms, names.counts(), terms), sorted(_add_frequencies(frequencies, names))
    return Corpus(categories, owners, terms, counts, named, np.concatenate(addresses), common, examples)


def _add_frequencies(frequencies: Counter[str], words: Words) -> Counter[str]:
    frequencies.update(dict(zip(words.spellings, np.bincount(words.word).tolist(), strict=True)))
    return Counter(dict(frequencies.most_common(COMMON_WORDS)))


def _renumbered(own: np.ndarray, counts: sparse.csr_array, terms: np.ndarray) -> sparse.csr_array:
    """Return `counts` with a column for each of `terms`, where it had one for each of its `own` terms."""
    counts.indices[:] = np.searchsorted(terms, own)[counts.indices]
    return sparse.csr_array((counts.data, counts.indices, counts.indptr), (counts.shape[0], len(terms)))
