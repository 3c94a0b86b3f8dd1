"""Sentence vectors from an ONNX model: the optional extra `embeddings`."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from clickscape.pipeline.engine.arrays import dense, unit
from clickscape.pipeline.errors import InputError

# The 8-bit model is a quarter of the download and about twice as fast.
MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
LONGEST = 128  # tokens: the length that MiniLM was trained on


class Encoder:
    """A sentence encoder, from a folder or from a model's name on Hugging Face."""

    def __init__(self, name_or_folder: str | Path) -> None:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            tokenizer, model = _files(name_or_folder)
        except ImportError as error:
            raise InputError("The encoder needs an extra: pip install 'clickscape[embeddings]'.") from error
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one short text at a time gains little from more
        try:
            settings = Tokenizer.from_file(tokenizer)
            settings.padding, settings.truncation = None, Truncation(LONGEST)
            self._tokenizer = settings.compile()
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # neither library has a narrower base class
            raise InputError(f"{name_or_folder} is not a usable ONNX encoder ({error}).") from error
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.fingerprint = hashlib.sha256(model.read_bytes()).hexdigest()[:16]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each text. Shape: (texts, dimensions)."""
        return dense(unit(np.array([self._vector(text) for text in texts], np.float32)))

    def _vector(self, text: str) -> np.ndarray:
        """Encode one text alone: an 8-bit model scales by its batch, so a vector would depend on its neighbours."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].sum(axis=0)


def _files(name_or_folder: str | Path) -> tuple[Path, Path]:
    """Return the paths of the tokenizer and the model."""
    folder = Path(name_or_folder)
    if not folder.is_dir():
        return _from_hub(str(name_or_folder), [TOKENIZER_FILE]), _from_hub(str(name_or_folder), MODEL_FILES)
    model = next((folder / name for name in MODEL_FILES if (folder / name).is_file()), None)
    if model is None or not (folder / TOKENIZER_FILE).is_file():
        raise InputError(f"{folder} must hold {TOKENIZER_FILE} and model.onnx or onnx/model.onnx.")
    return folder / TOKENIZER_FILE, model


def _from_hub(name: str, files: Sequence[str]) -> Path:
    """Return the first of `files` that the model has. One that was fetched before needs no network."""
    from huggingface_hub import hf_hub_download

    for cached in (True, False):
        for file in files:
            try:
                return Path(hf_hub_download(name, file, local_files_only=cached))
            except Exception as error:  # the hub's client raises its own, its transport's and the system's
                failure = error
    raise InputError(f"{name} is not a folder, and could not be fetched from Hugging Face ({type(failure).__name__}).")
