import pytest

from clickscape.pipeline.interests.ontology import importing
from clickscape.pipeline.interests.ontology.entries import Selection
from clickscape.pipeline.interests.ontology.store import Ontology
from tests.pipeline.interests.ontology.dumps import written


@pytest.fixture
def ontology(tmp_path):
    return Ontology(tmp_path / "ontology")


@pytest.fixture
def read(ontology, tmp_path, monkeypatch):
    """Imports a folder or a file's content, and gives the entries that reach the index with the import's account."""

    def read(source, **selection):
        entries = []
        monkeypatch.setattr(
            importing,
            "build_index",
            lambda batches, *_: entries.extend(tuple(row) for batch in batches for row in batch.to_numpy()),
        )
        path = written(tmp_path / "dump", source) if isinstance(source, str | bytes) else source
        return entries, importing.import_path(ontology, path, Selection(**selection))

    return read
