import subprocess
import sys

import pandas as pd
import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.ontology import starter, store
from clickscape.pipeline.interests.ontology.entries import Selection
from clickscape.pipeline.interests.ontology.importing import import_path
from clickscape.sample_data import ontology as shipped
from tests.pipeline.interests.ontology.dumps import GOLF, HEADER, MATH, written

STALLED_IMPORT = """
import sys, time
from pathlib import Path
from clickscape.pipeline.interests.ontology.store import Ontology

def build(index, scratch):
    (index / "half").write_text("written")
    print("building", flush=True)
    time.sleep(60)

Ontology(Path(sys.argv[1])).replace(build)
"""


@pytest.fixture(autouse=True)
def starter_file(tmp_path, monkeypatch):
    monkeypatch.setattr(shipped, "FILES", [written(tmp_path / "starter.tsv", HEADER + GOLF)])
    starter.about.cache_clear()
    yield shipped.FILES[0]
    starter.about.cache_clear()


@pytest.fixture
def bring(tmp_path):
    """Imports as another process would: through an object of its own."""
    other = store.Ontology(tmp_path / "ontology")
    return lambda rows: import_path(other, written(tmp_path / "own.tsv", HEADER + rows), Selection()).about


def category(ontology, url):
    return ontology.classifier().classify(pd.DataFrame({"url": [url], "text": ["algebra proofs"]}))["category"].iloc[0]


def folders(tmp_path, kind="imported"):
    return [path for path in (tmp_path / "ontology" / kind).iterdir() if path.is_dir()]


def test_the_starter_is_described_without_an_index(ontology, tmp_path):
    assert (ontology.about.starter, ontology.about.entries, ontology.about.categories) == (True, 1, 1)
    assert not (tmp_path / "ontology").exists()


def test_the_starter_is_indexed_once_and_again_when_its_files_change(ontology, starter_file, tmp_path):
    assert ontology.classifier() is ontology.classifier()
    first = folders(tmp_path, "starter")
    store.Ontology(tmp_path / "ontology").classifier()
    assert folders(tmp_path, "starter") == first
    written(starter_file, HEADER + GOLF + MATH)
    starter.about.cache_clear()
    assert category(ontology, "http://math.test/") == "Top/Science/Math"
    assert len(folders(tmp_path, "starter")) == 1


def test_an_import_elsewhere_is_noticed_and_can_be_undone(ontology, bring, tmp_path):
    ontology.classifier()
    assert bring(MATH + GOLF) == ontology.about
    assert category(ontology, "http://math.test/") == "Top/Science/Math"
    ontology.use_starter()
    assert ontology.about.starter
    assert folders(tmp_path) == []


def test_the_id_follows_the_contents(bring):
    assert bring(MATH).id == bring(MATH + "bad row\n").id != bring(MATH.replace("proofs", "lemmas")).id


def test_a_failed_import_leaves_the_old_index(ontology, bring, tmp_path):
    old = bring(MATH + GOLF)
    with pytest.raises(InputError):
        bring("bad row\n")
    assert (ontology.about, len(folders(tmp_path))) == (old, 1)


def test_a_killed_import_leaves_the_old_index_and_the_next_one_tidies_up(ontology, bring, tmp_path):
    old = bring(MATH + GOLF)
    with subprocess.Popen([sys.executable, "-c", STALLED_IMPORT, tmp_path / "ontology"], stdout=subprocess.PIPE) as job:
        try:
            assert job.stdout.readline().strip() == b"building"
            with pytest.raises(InputError, match="Another import"):
                bring(GOLF)
        finally:
            job.kill()
    assert (ontology.about, len(folders(tmp_path))) == (old, 3)
    assert category(ontology, "http://math.test/") == "Top/Science/Math"
    bring(GOLF)
    assert len(folders(tmp_path)) == 1


def test_an_index_of_another_format_is_kept_and_explained(ontology, bring, monkeypatch):
    old = bring(MATH)
    monkeypatch.setattr(store, "FORMAT", "next")
    with pytest.raises(InputError, match=r"reads format next\. Import it again"):
        ontology.classifier()
    assert ontology.about == old


def test_a_damaged_record_is_explained_and_an_import_mends_it(ontology, bring, tmp_path):
    written(tmp_path / "ontology/imported/current.json", "{")
    with pytest.raises(InputError, match="damaged"):
        ontology.classifier()
    assert bring(MATH) == ontology.about


def test_a_damaged_starter_is_indexed_again(ontology, tmp_path):
    written(tmp_path / "ontology/starter/current.json", "{")
    ontology.classifier()
    assert len(folders(tmp_path, "starter")) == 1
