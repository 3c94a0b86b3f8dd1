import json
import shutil
import sys

import numpy as np
import pandas as pd
import pytest

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED, Classifier
from clickscape.pipeline.interests.classifier.index import build_index
from clickscape.pipeline.interests.ontology.about import About
from clickscape.pipeline.interests.ontology.store import Ontology
from tests.pipeline.interests.classifier.conftest import ENTRIES

VECTORS = {"[UNK]": [0, 0], "planets": [1, 0], "qqneb": [1, 0], "penalty": [0, 1], "qqmid": [0, 1]}


@pytest.fixture
def model(tmp_path):
    """An encoder that looks each word up in VECTORS."""
    pytest.importorskip("onnxruntime", reason="needs the extra `embeddings`")
    onnx = pytest.importorskip("onnx", reason="needs onnx to make a model")
    graph = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 13]> g (int64[1, n] input_ids) => (float[1, n, 2] out)'
        " { out = Gather(table, input_ids) }"
    )
    graph.graph.initializer.append(onnx.numpy_helper.from_array(np.float32([*VECTORS.values()]), "table"))
    onnx.save(graph, tmp_path / "model.onnx")
    words = {"type": "WordLevel", "vocab": {word: i for i, word in enumerate(VECTORS)}, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": words}
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    return tmp_path


def test_the_encoder_places_words_that_the_ontology_lacks(folder, model):
    own, pages = shutil.copytree(folder, model / "index"), pd.DataFrame({"title": ["qqneb", "qqmid", "zzyzx", ""]})
    assert set(Classifier(own).classify(pages)["category"]) == {UNCLASSIFIED}
    found = Classifier(own, encoder=model).classify(pages)["category"].tolist()
    assert found == ["Top/Science/Astronomy", "Top/Sports/Soccer", UNCLASSIFIED, UNCLASSIFIED]


def test_a_broken_model_is_refused(folder, model):
    (model / "model.onnx").write_text("not a model")
    with pytest.raises(InputError, match="not a usable ONNX encoder"):
        Classifier(folder, encoder=model)


def test_a_missing_extra_is_named(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"clickscape\[embeddings\]"):
        Classifier(folder, encoder=tmp_path)


def test_a_workspace_keeps_its_encoder_and_then_classifies_afresh(model):
    ontology = Ontology(model / "ontology")
    ontology.replace(lambda index, _: build_index([ENTRIES], index) or About("id", "Tiny", 9, 6, "", False))
    ontology.use_encoder(str(model))
    reopened = Ontology(model / "ontology")
    assert reopened.about.id != "id"
    assert reopened.classifier().classify(pd.DataFrame({"title": ["qqmid"]}))["category"].item() == "Top/Sports/Soccer"
    ontology.use_encoder(None)
    assert reopened.about.id == "id"
