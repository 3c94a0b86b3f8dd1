import pandas as pd
import pytest

from clickscape.pipeline.interests.classifier.classify import Classifier
from clickscape.pipeline.interests.classifier.index import build_index

ENTRIES = pd.DataFrame(
    [
        ("http://www.mathworld.test/", "Algebra", "Equations, theorems and proofs", "Top/Science/Math"),
        ("", "", "Telescopes, planets and galaxies", "Top/Science/Astronomy"),
        ("http://farm.test/~ann/index.html", "Strikers", "Goalkeeper, penalty and offside", "Top/Sports/Soccer"),
        ("", "Rackets", "Volley, backhand and deuce", "Top/Sports/Tennis"),
        ("http://wiki.test/", "Encyclopedia", "Articles on everything", "Top/Reference/Encyclopedias"),
        ("http://wiki.test/Comet", "", "", "Top/Science/Astronomy"),
        ("http://wiki.test/Pele", "", "", "Top/Sports/Soccer"),
        ("http://mathworld.test/sky", "", "", "Top/Science/Astronomy"),
        ("", "Борщ", "Recipes for crème brûlée", "Top/Home/Cooking"),
    ],
    columns=["url", "title", "description", "category"],
)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    built = tmp_path_factory.mktemp("index")
    build_index([ENTRIES[:4], ENTRIES[:0], ENTRIES[4:]], built)
    return built


@pytest.fixture(scope="session")
def classify(folder):
    """One page's row."""
    classifier = Classifier(folder)
    return lambda taught=None, **page: classifier.classify(pd.DataFrame([page]), taught).iloc[0]
