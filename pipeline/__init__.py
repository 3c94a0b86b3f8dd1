"""All computation and storage. `analyze` is the way in."""

from typing import TYPE_CHECKING, Any

from clickscape.pipeline.errors import InputError

if TYPE_CHECKING:
    from clickscape.pipeline.api import analyze, evaluate, event_vectors

__all__ = ["InputError", "analyze", "evaluate", "event_vectors"]


def __getattr__(name: str) -> Any:
    """Loads pandas and the rest only on use, so that `clickscape --help` need not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from clickscape.pipeline import api

    return getattr(api, name)
