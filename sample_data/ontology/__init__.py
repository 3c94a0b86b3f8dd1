"""The starter ontology: one TSV for each of the Open Directory's 13 topical top levels.

The category names follow the Open Directory's (CC BY 3.0), with a few added. The texts are model-written, and so is
the choice of category for each well-known site.

The files are UTF-8, tab-separated and unquoted, with the columns `url`, `title`, `description` and `category` (a full
path, such as `Top/Science/Math`). Most categories have one row of keywords. Other rows read like a typical site's own
title and description, or like the title of an article or a product, or name a well-known site. Only the last kind has
a `url`.
"""

from pathlib import Path

FILES: list[Path] = sorted(Path(__file__).parent.glob("*.tsv"))
VECTORS = Path(__file__).parent / "vectors"  # see the README there
