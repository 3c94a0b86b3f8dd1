"""How a visitor uses a site, as one of a few styles: buys, searches, comes back, browses widely, glances.

Depth is a continuum, which k-means would cut somewhere else in every sample. Styles have fixed boundaries.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.sequences.build import PAUSES, Sequences
from clickscape.pipeline.engine.arrays import tally


def _words(words: str) -> str:
    return rf"(?:^|[^a-z])(?:{words})(?:[^a-z]|$)"


# What a page's or an event's name says on most sites. The one that tells most about a visitor comes first.
INTENTS = {
    "checks out": _words("check.?out|purchased?|payment|transaction|order.?(?:completed?|placed)|kasse|paiement|pago"),
    "fills a cart": _words("(?:addto|my|view)?(?:cart|basket)|warenkorb|panier|carrito|carrello|carrinho|koszyk|kosik"),
    "searches": r"(?:^|[^e])search|[?&](?:q|s|query)(?:[=&]|$)|" + _words("suche|recherche|buscar?|szukaj|zoeken"),
    "uses an account": _words("(?:my.?)?account|(?:log|sign).?(?:in|up)|register|anmelden|connexion|konto|cuenta"),
    "writes": r"^text:|^custom:post ",
}
# An article's slug, whose words say nothing of what its reader does. It starts at a word, or searching is quadratic.
PROSE = r"(^|[\W_])[^\W_]+(?:[-+][^\W_]+){4,}"
SESSIONS = (2, 5, 15)  # the least of these that sets a minority apart counts as coming back
PAGES = (30, 10, 4, 2)  # where the bands of breadth begin: each is about three times the next
FINER_PAGES = (30, 16, 10, 6, 4, 3, 2)  # for a site where those leave too many visitors in one band
ONE_FLOW = 0.8  # the share of visitors who, in a log of one task, start with the same event and do not come back
RAREST = 0.03  # a style that fewer visitors are left for is too small to be a broad kind
COMMONEST = 0.4  # what more visitors than this do is simply how the site is used


@dataclass(frozen=True, eq=False)
class Styles:
    """A decision list: a visitor's style is the first of `traits` that they have, or else to have none of them."""

    traits: tuple[str, ...]

    @classmethod
    def fit(cls, sample: Sequences) -> "Styles":
        table = _traits(sample)
        minorities = [name for name in table if table[name].mean() <= COMMONEST]
        returns = [name for name in minorities if name.endswith("sessions")][:1]
        telling = [name for name in INTENTS if name in minorities] + returns
        coarse, fine = (cls._of(table, telling + [f"{n} pages" for n in bands]) for bands in (PAGES, FINER_PAGES))
        largest, largest_fine = (np.bincount(styles._first(table)).max() for styles in (coarse, fine))
        return fine if largest > max(COMMONEST * len(table), largest_fine) else coarse

    @classmethod
    def _of(cls, table: pd.DataFrame, candidates: list[str]) -> "Styles":
        left, kept = np.ones(len(table), bool), []
        for name in candidates:
            has = table[name].to_numpy()
            if min((left & has).mean(), (left & ~has).mean()) >= RAREST:
                kept.append(name)
                left &= ~has
        return cls(tuple(kept))

    def __len__(self) -> int:
        return len(self.traits) + 1

    @property
    def are_only_bands(self) -> bool:
        """Whether the styles differ only in how many pages are seen."""
        return all(trait.endswith("pages") for trait in self.traits)

    def apply(self, batch: Sequences) -> sparse.csr_array:
        """Return a 1 for each visitor's style. Shape: (sequences, styles)."""
        return tally(np.arange(len(batch)), self._first(_traits(batch)), (len(batch), len(self)))

    def _first(self, table: pd.DataFrame) -> np.ndarray:
        return np.column_stack([table[list(self.traits)].to_numpy(bool), np.ones(len(table), bool)]).argmax(axis=1)


def is_one_flow(sample: Sequences) -> bool:
    """Whether this is a log of one task without pages, such as an onboarding, where what is done matters most."""
    firsts = sample.token[sample.offsets[:-1][np.diff(sample.offsets) > 0]]
    alike = min(np.bincount(firsts).max() / len(firsts), (_sessions(sample) == 1).mean())
    return len(sample.pages) <= 1 and bool(alike >= ONE_FLOW)


def _sessions(sequences: Sequences) -> np.ndarray:
    return np.bincount(sequences.owner[sequences.opens_session], minlength=len(sequences))


def _traits(sequences: Sequences) -> pd.DataFrame:
    """Return whether each visitor has each trait."""
    count, owner = len(sequences), sequences.owner
    names = sequences.tokens.str.replace(r"([a-z])([A-Z])", r"\1_\2", regex=True).str.lower()
    names = names.where(~names.str.startswith("url:"), names.str.replace(PROSE, r"\1", regex=True))
    means = np.column_stack([names.str.contains(pattern) for pattern in INTENTS.values()]).astype(np.float32)
    tokens, sessions = tally(owner, sequences.token, (count, len(names))), _sessions(sequences)
    intents = tokens @ means > 0
    pages = np.diff(tally(owner, sequences.page, (count, len(sequences.pages))).indptr)
    pages = np.where(pages > 0, pages, np.diff(tokens[:, len(PAUSES) :].indptr))  # without pages, different events
    return pd.DataFrame(
        dict(zip(INTENTS, intents.T, strict=True))
        | {f"{least} sessions": sessions >= least for least in SESSIONS}
        | {f"{least} pages": pages >= least for least in FINER_PAGES}
    )
