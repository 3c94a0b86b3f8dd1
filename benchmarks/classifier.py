"""The page classifier on the Open Directory's data: accuracy, speed, and an ontology of Curlie's size.

Its settings were chosen on the even rows of each test set, so the odd rows are the fair figure. The figures
on scores are of the odd rows alone.
"""

import csv
import gzip
import re
import runpy
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from benchmarks.bench import Bench
from clickscape.pipeline import analyze
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED, Classifier
from clickscape.pipeline.interests.classifier.index import build_index
from clickscape.pipeline.settings import ENCODER, Lens
from clickscape.pipeline.workspace.folder import Workspace

VARIANTS: dict[str, tuple[str, str | None]] = {"Recommended": ("recommended", None), "kNN": ("knn", None)}
if find_spec("onnxruntime"):
    VARIANTS["Recommended, with the encoder"] = "recommended", ENCODER
HISTORY_ROWS, SHOP_PAGES = 50_000, 100
STATED = (0.7, 0.9)  # the scores that count as a stated 80%
# What a shopper would accept for a page, by the first pattern that its path and title match. Model-written.
SHOP_LABELS = {
    "basket|checkout|payment|log in|my account|search results|store-policies|wishlist": "Top/Tools/",
    r"^/(?:store\.html)? ": "Top/Tools/Front_Page|Top/Shopping$",
    r"apparel|wearables|joggers|sweatshirt|\btee\b": "Top/Shopping/Clothing",
    r"\bbags?\b|backpack": "Top/Shopping/Bags",
    r"drinkware|bottle|\bmug|\bcup\b": "Top/Shopping/Home_and_Garden/(?:Drinkware|Kitchen)",
    "stationery|/office ": "Top/Shopping/Office_Products",
    "": "Top/Shopping(?:$|/(?:General_Merchandise|Gifts|Toys|Antiques|Clothing/Accessories|Home_and_Garden))",
}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    if bench.data is None:
        return {}
    odp = bench.data / "odp"
    return {
        "Classifier: ODP entries to crawled pages, second level": _on_pages(bench, odp),
        "Classifier: the starter ontology to sites' titles and descriptions, top level": _on_sites(bench, odp),
        "Classifier: a real shop's most viewed pages, against model-written labels": _on_shop(bench, bench.data),
        "Classifier: a history by the starter ontology": _on_history(bench, odp),
    }


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, dtype="str")


def read_pages(path: Path) -> pd.DataFrame:
    return pd.read_json(path, lines=True, dtype=False)


def _on_pages(bench: Bench, odp: Path) -> pd.DataFrame:
    pages, folder = read_pages(odp / "pages.jsonl.gz"), bench.scratch / "entries-index"
    folder.mkdir()
    build_index([read_tsv(odp / "entries.tsv.gz")], folder)
    rows = [_scored(name, Classifier(folder, *how), pages, level=2) for name, how in VARIANTS.items()]
    return pd.DataFrame([*rows, _stock(bench, odp, pages)])


def _on_sites(bench: Bench, odp: Path) -> pd.DataFrame:
    sites, ontology = read_pages(odp / "sites.jsonl.gz"), Workspace(bench.scratch / "starter").ontology
    return pd.DataFrame([_scored(name, ontology.classifier(*how), sites, level=1) for name, how in VARIANTS.items()])


def _on_shop(bench: Bench, data: Path) -> pd.DataFrame:
    """An unclassified page has no weight in a tree, so the share of views is given too, in which it is wrong."""
    analysis = analyze(data / "events/ga4_store_2020.parquet", workspace=bench.scratch / "shop")
    pages = analysis.with_interests().interests("everyone", Lens(sensitive=True)).profile.pages
    pages = pages.nlargest(SHOP_PAGES, "visits")
    texts = (pages["url"].str.replace(r"^(?:\w+://)?[^/]*", "", regex=True) + " " + pages["title"]).str.lower()
    labels = [next(label for words, label in SHOP_LABELS.items() if re.search(words, text)) for text in texts]
    right = pd.Series([bool(re.match(*pair)) for pair in zip(labels, pages["category"], strict=True)], pages.index)
    subjects = pages[~pages["category"].str.startswith("Top/Tools")]
    rows = [
        {"Pages": name, **{unit: f"{some[unit][right].sum() / some[unit].sum():.1%}" for unit in ("weight", "visits")}}
        for name, some in (("All", pages), ("Without tools", subjects))
    ]
    return pd.DataFrame(rows).rename(columns={"weight": "Accepted weight", "visits": "Accepted views"})


def _on_history(bench: Bench, odp: Path) -> pd.DataFrame:
    """Real URLs, all different, with the first words of a description as each one's title."""
    urls = read_tsv(odp / "links.tsv.gz")["url"].sample(HISTORY_ROWS, random_state=0)
    titles = read_tsv(odp / "entries.tsv.gz")["description"].str[:60].sample(HISTORY_ROWS, replace=True, random_state=0)
    classifier = Workspace(bench.scratch / "starter").ontology.classifier()
    history = pd.DataFrame({"url": urls.array, "title": titles.array})
    return pd.DataFrame([{"Rows": HISTORY_ROWS, "Seconds": cpu_seconds(classifier.classify, history)}])


def _scored(name: str, classifier: Classifier, pages: pd.DataFrame, level: int) -> dict[str, object]:
    began = time.process_time()
    found = classifier.assess(pages)
    row = _row(name, found["category"], pages["category"], level, time.process_time() - began)
    found, truth = found[1::2], pages["category"][1::2]
    score = found["score"].where(found["category"] != UNCLASSIFIED, 0)
    top_right, named = _cut(found["category"], 1) == _cut(truth, 1), found["likely"].str.count("/") >= level
    odd = {
        "Surest half, top level": top_right[score.nlargest(len(score) // 2).index],
        "Stated 80%": top_right[score.between(*STATED)],
        "Named in a profile": named,
        "Right when named": (_cut(found["likely"], level) == truth)[named],
    }
    return row | {column: f"{rows.mean():.1%}" for column, rows in odd.items() if len(rows)}


def _cut(categories: pd.Series, level: int) -> pd.Series:
    return categories.str.split("/").str[: level + 1].str.join("/")


def _stock(bench: Bench, odp: Path, pages: pd.DataFrame) -> dict[str, object]:
    """Its time once loaded: a run on all the pages, less a run on one and the reading of the pages' file."""
    main = runpy.run_path(str(bench.reference.with_name("stock_classifier.py")))["main"]
    one, out = bench.scratch / "one-page.jsonl", bench.scratch / "stock-pages.csv"
    with gzip.open(odp / "pages.jsonl.gz") as lines:
        one.write_bytes(lines.readline())
    loading = cpu_seconds(main, odp / "entries.tsv.gz", one, out) + cpu_seconds(read_pages, odp / "pages.jsonl.gz")
    seconds = cpu_seconds(main, odp / "entries.tsv.gz", odp / "pages.jsonl.gz", out) - loading
    return _row("Stock classifier", pd.read_csv(out)["category"], pages["category"], 2, seconds)


def _row(name: str, found: pd.Series, truth: pd.Series, level: int, seconds: float) -> dict[str, object]:
    """An abstention, or a category above the level, is wrong."""
    right = _cut(found, level) == truth
    shares = {"All": right, "Even rows": right[::2], "Odd rows": right[1::2], "Abstained": found.str.count("/") < level}
    percents = {column: f"{rows.mean():.1%}" for column, rows in shares.items()}
    return {"Method": name, **percents, "CPU ms a page": 1000 * seconds / len(found)}


def cpu_seconds(function: Callable[..., object], *arguments: object) -> float:
    """Of processor time."""
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began
