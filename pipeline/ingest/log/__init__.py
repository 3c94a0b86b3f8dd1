"""The event log that every source becomes: its types, and its batches in memory and on disk."""
