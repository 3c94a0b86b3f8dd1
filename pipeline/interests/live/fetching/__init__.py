"""Fetches a page for a visit that has only a URL."""

from clickscape.pipeline.interests.live.fetching.fetcher import Fetcher

__all__ = ["Fetcher"]
