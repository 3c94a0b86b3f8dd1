"""The version of the classifier's index."""

FORMAT = "1"  # raise it whenever an index that `build_index` wrote earlier would be misread
