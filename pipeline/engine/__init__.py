"""Stages, runs, the cache and executors. Nothing here knows what is being analysed."""
