"""Give each page a category."""

from pathlib import Path

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import first_of_each
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier import knn, recommended
from clickscape.pipeline.interests.classifier.corrections import lessons
from clickscape.pipeline.interests.classifier.encoder import Encoder
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.listed_sites import address
from clickscape.pipeline.interests.classifier.page_text import read_pages
from clickscape.pipeline.interests.classifier.sites import batches_of_sites
from clickscape.pipeline.interests.classifier.tools import EVERY_TOOL, MAIL, SIGN_IN_PAGE, TOOLS, is_tool, tools_of
from clickscape.pipeline.interests.classifier.url_words import HostWords, url_parts
from clickscape.pipeline.interests.classifier.word_vectors import RAREST, word_vectors
from clickscape.pipeline.progress import Progress, silent
from clickscape.pipeline.settings import CLASSIFIERS

UNCLASSIFIED = "unclassified"
BATCH_PAGES, BATCH_COSINES = 8000, 100_000_000  # bounds on the memory that one batch takes
SHORTEST_NAME_WORD = 4  # letters, of a word from outside the ontology that a host's name is split into
ANSWERS = ("category", "likely", "nearest")


class Classifier:
    """Classifies pages against the index that `build_index` wrote to a folder."""

    def __init__(self, folder: Path, method: str = "recommended", encoder: str | Path | None = None) -> None:
        """`encoder` is an ONNX model's folder, or its name on Hugging Face, from where it is fetched once."""
        if method not in CLASSIFIERS:
            raise InputError(f"There is no method “{method}”. Choose from {', '.join(CLASSIFIERS)}.")
        if encoder and method == "knn":
            raise InputError("The method knn uses no encoder. Leave out one of the two.")
        self._index = index = Index(folder)
        self._model = None if method == "knn" else recommended.Recommended(index, Encoder(encoder) if encoder else None)
        common = {word for word in word_vectors().words[:RAREST] if len(word) >= SHORTEST_NAME_WORD}
        self._host_words = HostWords(index.common_words | common)
        self.categories = index.categories.append(pd.Index([TOOLS, *EVERY_TOOL]).difference(index.categories))

    def classify(self, pages: pd.DataFrame, taught: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the columns category (the best guess), score (0 to 1) and terms (the deciding words) for each page.

        `pages` has any of the columns url, title, text and html. `taught` holds corrections, as url, title and
        category: each settles its own URL, and draws pages that are much like it.
        """
        found = self.assess(pages, taught)
        found.loc[found["category"] == UNCLASSIFIED, ["score", "terms"]] = 0.0, ""
        found.loc[is_tool(found["category"]), "terms"] = ""
        return found[["category", "score", "terms"]]

    def assess(
        self, pages: pd.DataFrame, taught: pd.DataFrame | None = None, apart: bool = False, progress: Progress = silent
    ) -> pd.DataFrame:
        """As `classify`, with two more categories for each page, and with the terms of tools and unclassified ones.

        `likely` is the deepest level that is more likely right than wrong. `nearest` is the best match of the page's
        words, however faint and whatever its neighbours are about. With `apart`, pages have no neighbours.
        """
        if not len(pages):
            return pd.DataFrame(dict.fromkeys(ANSWERS, UNCLASSIFIED) | {"score": 0.0, "terms": ""}, pages.index)
        read = self._read(pages, apart)
        corrections = (
            None if taught is None or taught.empty else self._read(taught).assign(category=taught["category"].array)
        )
        template = _templates(read)
        found = self._decide(read.iloc[first_of_each(template)], corrections, progress).iloc[template]
        found = self._settle(found, read)
        return (found if corrections is None else _corrected(found, read, corrections)).set_axis(pages.index)

    def _read(self, pages: pd.DataFrame, apart: bool = False) -> pd.DataFrame:
        read = read_pages(pages, recommended.LONGEST_BODY if self._model else knn.LONGEST_BODY)
        read = read.join(url_parts(read["url"], self._host_words))
        listed, exact = self._index.listings.look_up(read)
        tool = tools_of(read["host"] + read["path"], read["title"])
        alone = apart | (read["url"] == "") | read["junk"] | (tool != "")
        site = np.where(alone, -1 - np.arange(len(read)), pd.factorize(read["host"])[0])
        folder = read["path"].str.replace(r"/[^/]*$|\d", "", regex=True)
        return read.assign(listed=listed, exact=exact, tool=tool, site=site, folder=folder)

    def _decide(self, read: pd.DataFrame, corrections: pd.DataFrame | None, progress: Progress) -> pd.DataFrame:
        """Decide by the pages' words, a few whole sites at a time."""
        voters = (self._index.centroids if self._model else self._index.entries).categories
        size, parts = int(np.clip(BATCH_COSINES // len(voters), 1, BATCH_PAGES)), []
        teachers = None if corrections is None else corrections[corrections["category"].isin(self.categories)]
        for rows in batches_of_sites(pd.factorize(read["site"])[0], size):
            batch = read.iloc[rows]
            found = self._by_words(batch.assign(site=pd.factorize(batch["site"])[0]))
            if teachers is not None and len(teachers):
                drawn = lessons(batch, teachers, self._index)
                found.update(drawn.assign(likely=drawn["category"], taught=True))
            parts.append(found)
            progress(sum(map(len, parts)) / (len(read) + 1))
        return pd.concat(parts).sort_index()

    def _by_words(self, read: pd.DataFrame) -> pd.DataFrame:
        if self._model:
            found = self._model.decide(read)
        else:
            found = knn.decide(read, self._index)
            found = found.assign(likely=found["category"], nearest=found["category"], worded=True, platform=False)
        paths = {name: self._paths(found[name].to_numpy()) for name in ANSWERS}
        return found.assign(**paths, score=found["score"].astype(float).clip(0, 1), taught=False)

    def _settle(self, found: pd.DataFrame, read: pd.DataFrame) -> pd.DataFrame:
        """Overrule the words where a page is listed in the ontology, is a tool, or is about nothing."""
        listing, tools = self._paths(read["listed"].to_numpy()).to_numpy(), read["tool"].to_numpy()
        exact, bare, junk = (read[name].to_numpy(bool) for name in ("exact", "bare", "junk"))
        taught, platform, worded = (found[name].to_numpy(bool) for name in ("taught", "platform", "worded"))
        guess, likely, nearest = (found[name].to_numpy() for name in ANSWERS)
        covered = (listing != UNCLASSIFIED) & ~taught
        by_address = exact | covered & (bare & ~platform | ~worded)
        by_site = covered & ~platform & (guess == listing) & (nearest != listing)
        tool = (tools != "") & ~exact & ~taught
        overruled, answers = [tool, junk, by_address], [tools, UNCLASSIFIED, listing]
        unread = junk | (tools == MAIL) | (tools == SIGN_IN_PAGE)
        settled = {
            "category": np.select(overruled, answers, guess),
            "likely": np.select(overruled, answers, likely),
            "nearest": np.select([unread, by_address], [UNCLASSIFIED, listing], nearest),
            "score": np.where(by_address | tool, 1.0, found["score"]),
            "terms": np.where(by_address | by_site, read["host"], found["terms"]),
        }
        return pd.DataFrame(settled).astype(dict.fromkeys((*ANSWERS, "terms"), "str"))

    def _paths(self, categories: np.ndarray) -> pd.Index:
        return self._index.categories.take(categories).where(categories >= 0, UNCLASSIFIED)


def _templates(read: pd.DataFrame) -> np.ndarray:
    """Number the pages so that those of a site which differ only in numbers are one: they are one piece of evidence."""
    same = [read[name].tolist() for name in ("site", "folder", "listed", "path_words", "summary", "body")]
    numbers: dict[tuple, int] = {}
    keys = zip(*same, read["title"].str.replace(r"\d+", "0", regex=True).tolist(), strict=True)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _corrected(found: pd.DataFrame, read: pd.DataFrame, corrections: pd.DataFrame) -> pd.DataFrame:
    """Give each corrected URL the category of its latest correction."""
    category_of = {
        address(url): category for url, category in zip(corrections["url"], corrections["category"], strict=True) if url
    }
    category = read["url"].map(lambda url: category_of.get(address(url))).dropna()
    settled = dict.fromkeys(ANSWERS, category) | {"score": (category != UNCLASSIFIED) * 1.0, "terms": ""}
    found.update(pd.DataFrame(settled))
    return found
