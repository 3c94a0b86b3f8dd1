"""All computation and storage. `analyze` is the way in."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clickscape.pipeline.errors import InputError

if TYPE_CHECKING:
    from clickscape.pipeline.analysis.api import analyze, evaluate, event_vectors
    from clickscape.pipeline.analysis.interests_api import classify, profile
    from clickscape.pipeline.ingest.search.search_index import fetched

__all__ = ["InputError", "analyze", "classify", "evaluate", "event_vectors", "fetched", "profile"]
_OUTSIDE_API = {
    "classify": "analysis.interests_api",
    "profile": "analysis.interests_api",
    "fetched": "ingest.search.search_index",
}


def __getattr__(name: str) -> Any:
    """Loads pandas and the rest only on use, so that `clickscape --help` need not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_OUTSIDE_API.get(name, 'analysis.api')}"), name)
