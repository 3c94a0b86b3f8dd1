"""All computation and storage. `analyze` is the way in."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clickscape.pipeline.errors import InputError

if TYPE_CHECKING:
    from clickscape.pipeline.api import analyze, evaluate, event_vectors
    from clickscape.pipeline.interests.profiles.api import classify, profile
    from clickscape.pipeline.sources.search.search_index import fetched

__all__ = ["InputError", "analyze", "classify", "evaluate", "event_vectors", "fetched", "profile"]
_OUTSIDE_API = {
    "classify": "interests.profiles.api",
    "profile": "interests.profiles.api",
    "fetched": "sources.search.search_index",
}


def __getattr__(name: str) -> Any:
    """Loads pandas and the rest only on use, so that `clickscape --help` need not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_OUTSIDE_API.get(name, 'api')}"), name)
