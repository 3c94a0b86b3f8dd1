"""Looking at a source of events before it is read. Kept apart from the package's root, as most runs need neither."""

from clickscape.pipeline.ingest.preview import preview
from clickscape.pipeline.ingest.search.search_index import fetched

__all__ = ["fetched", "preview"]
