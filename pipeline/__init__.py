"""All computation and storage. `analyze` is the way in."""

from typing import TYPE_CHECKING, Any

from clickscape.pipeline.errors import InputError

if TYPE_CHECKING:
    from clickscape.pipeline.analysis import Analysis, analyze, evaluate, event_vectors
    from clickscape.pipeline.analysis.categories import classify, profile
    from clickscape.pipeline.analysis.estimator import VisitorClusters
    from clickscape.pipeline.analysis.saved_models import save_model
    from clickscape.pipeline.analysis.sources import fetched

__all__ = [
    "Analysis", "InputError", "VisitorClusters", "analyze", "classify", "evaluate", "event_vectors", "fetched",
    "profile", "save_model",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Loads pandas and the rest only on use, so that `clickscape --help` need not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "VisitorClusters":  # it alone needs scikit-learn at once
        from clickscape.pipeline.analysis.estimator import VisitorClusters

        return VisitorClusters
    from clickscape.pipeline import analysis
    from clickscape.pipeline.analysis import categories, saved_models, sources

    modules = (analysis, categories, saved_models, sources)
    return next(getattr(module, name) for module in modules if name in module.__all__)
