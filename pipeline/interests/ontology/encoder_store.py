"""The sentence encoder that a workspace has downloaded. While it is there, it helps to classify every page."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import ENCODER

EXTRA = ("huggingface_hub", "onnxruntime", "tokenizers")  # the packages of `clickscape[embeddings]`


def extra_is_installed() -> bool:
    return all(map(find_spec, EXTRA))


@dataclass(frozen=True)
class EncoderStore:
    """The model is fetched into a draft folder, which gets its real name only once the model is known to work."""

    folder: Path

    def current(self) -> str | None:
        """The model's folder, if there is one and the packages that run it are installed."""
        return str(self.folder) if self.folder.is_dir() and extra_is_installed() else None

    def download(self, endpoint: str | None, progress: Progress, try_out: Callable[[str], object]) -> None:
        """Fetch `ENCODER` from a model hub, by default Hugging Face. `try_out` gets its folder, and may refuse it."""
        draft = self.folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)  # what a cancelled download left
        try:
            self.folder.parent.mkdir(mode=0o700, exist_ok=True)
            _fetch(endpoint, draft, progress)
            try_out(str(draft))
            self.remove()
            draft.rename(self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _fetch(endpoint: str | None, folder: Path, progress: Progress) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    from clickscape.pipeline.interests.classifier.encoder import MODEL_FILES, TOKENIZER_FILE

    class Reporting(tqdm):
        """The hub's client tells its progress only to a progress bar."""

        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            self.total, self.n, self.disable = total, initial, True

        def update(self, n: Any = 1) -> None:
            self.n += n
            progress(self.n / self.total if self.total else 0)

    try:
        for file in (MODEL_FILES[0], TOKENIZER_FILE):
            hf_hub_download(ENCODER, file, local_dir=folder, endpoint=endpoint, token=False, tqdm_class=Reporting)
    except Exception as error:  # the hub's client raises its own, its transport's and the system's
        raise InputError(f"{ENCODER} cannot be downloaded: {_cause(error)}.") from error


def _cause(error: BaseException) -> str:
    while error.__cause__ and not hasattr(error, "response"):
        error = error.__cause__
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the server answered {status}"
    return getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".") or "the connection failed"
