"""The starter ontology: one TSV for each of the Open Directory's 13 topical top levels.

The category names are the Open Directory's (CC BY 3.0). The keywords and descriptions are model-written, and so is
the choice of category for each well-known site.

The files are UTF-8, tab-separated and unquoted, with the columns `url`, `title`, `description` and `category` (a full
path, such as `Top/Science/Math`). Each category has one row of keywords. Other rows read like a typical site's own
title and description, or name a well-known site; only the last kind has a `url`.
"""

from pathlib import Path

FILES: list[Path] = sorted(Path(__file__).parent.glob("*.tsv"))
