"""A log's ids under their aliases, wherever they stand: alone, in an attribute, or inside a URL or a message."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

import pandas as pd

from clickscape.pipeline.analysis.masking.aliases import aliases_of
from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.ingest.columns.attributes import MOST_VALUES
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.pages import templates

TELLING = 6  # characters; a shorter id, such as 42, is taken for one only where the text announces an id
ANNOUNCED = re.compile(r"(?i)(?:[/=#]|(?:user|visitor|customer|account|member|id)\W{1,3})$")
RUN = re.compile(r"\d+|[^\W\d_]+")  # an id starts and ends with one of these, so `u123456` quotes 123456
PUNCTUATION = r"[!-/:-@\[-`{-~]"
CUT, FOLDED_ID = "…", ":id"
FEW = 10  # visitors; what more ids than this have in common tells nobody apart
NAMES_A_PERSON = re.compile(
    r"(?:^|[\W_])(?i:u{0,2}id|guid|e?mail|ip|phone|user|login|(?:user|first|last|full|sur)[\W_]?name)$|[a-z]I[dD]$"
)


@dataclass(frozen=True, eq=False)
class Ids:
    real: pd.Series  # (visitors,)
    aliases: pd.Series  # (visitors,)
    folded: pd.Series  # what gives a visitor away in a text: see `_folded` and `_stumps`
    stand_ins: pd.Series  # for each of those
    lengths: frozenset[int]  # that those have
    numbered: bool  # whether each has a digit, so that a text without one quotes none

    @classmethod
    def of(cls, real: pd.Series, key: bytes) -> "Ids":
        aliases, stumps = aliases_of(real, key), _stumps(real)
        folded = pd.concat([stumps, _folded(real).str.strip()], ignore_index=True)
        stand_ins = pd.concat([pd.Series(FOLDED_ID, stumps.index, dtype="str"), aliases], ignore_index=True)
        numbered = bool(folded.str.contains("[0-9]").all())
        return cls(real, aliases, folded, stand_ins, frozenset(folded.str.len().unique().tolist()), numbered)

    def alias(self, ids: list[str]) -> dict[str, str]:
        """For those that are in the log."""
        return _paired(self.real, self.aliases, ids)

    def unalias(self, aliases: list[str]) -> dict[str, str]:
        return _paired(self.aliases, self.real, aliases)

    def in_log(self, log: BatchedLog) -> BatchedLog:
        """Attributes that could tell one visitor from another are left out."""
        kept = {name: self.in_texts(values) for name, values in log.attributes.items() if not self._like_id(values)}
        return replace(log, visitors=self.aliases, attributes=pd.DataFrame(kept, log.attributes.index))

    def in_texts(self, texts: pd.Series) -> pd.Series:
        """Whatever the letter case, punctuation or URL escapes. The start of an id that was cut short is dropped."""
        return on_distinct(texts.fillna(""), self._in_distinct)

    def _like_id(self, values: pd.Series) -> bool:
        distinct = values[values != ""].unique()
        named = NAMES_A_PERSON.search(str(values.name)) and not {"true", "false"}.issuperset(distinct[:3])
        return bool(named) or len(distinct) > min(MOST_VALUES, max(2, len(values) / 2))

    def _in_distinct(self, texts: pd.Series) -> pd.Series:
        suspect = texts[texts.str.contains(f"[0-9{CUT}]")] if self.numbered else texts
        plain = pd.Series([unquote(unquote(text)) for text in suspect.tolist()], suspect.index, dtype="str")
        pairs = list(zip(plain.tolist(), _folded(plain).tolist(), strict=True))
        pieces = [list(self._pieces(*pair)) for pair in pairs]
        known = _paired(self.folded, self.stand_ins, list({piece for found in pieces for _, _, piece in found}))
        if cut := [piece for found in pieces for _, _, piece in found if piece.endswith(CUT)]:
            begun = self.folded[self.folded.str[:TELLING].isin([piece[:TELLING] for piece in cut])]
            known |= {piece: CUT for piece in set(cut) if begun.str.startswith(piece[:-1]).any()}
        changed = {
            row: _replaced(text, quoted, known)
            for row, (text, _), found in zip(plain.index, pairs, pieces, strict=True)
            if (quoted := [each for each in found if each[2] in known])
        }
        return pd.Series(changed, dtype="str").reindex(texts.index).fillna(texts)

    def _pieces(self, text: str, folded: str) -> Iterator[tuple[int, int, str]]:
        """Start, stop and folded text of all that could be an id: from left to right, and the longest first."""
        runs = [run.span() for run in RUN.finditer(folded)]
        longest = max(self.lengths)
        for at, (start, _) in enumerate(runs):
            if TELLING <= (cut := folded.find(CUT, start)) - start < longest:
                yield start, cut + 1, folded[start : cut + 1]
            for _, stop in reversed(runs[at : at + longest]):
                if stop - start in self.lengths and (stop - start >= TELLING or _announced(text, start, stop)):
                    yield start, stop, folded[start:stop]


def _folded(texts: pd.Series) -> pd.Series:
    """In lower case and with spaces for punctuation, as names of pages and elements have it. The length is the same."""
    return texts.str.replace("İ", "i").str.lower().str.replace(PUNCTUATION, " ", regex=True)


def _stumps(ids: pd.Series) -> pd.Series:
    """A page’s name keeps `ann-lee-:id` of the id `ann-lee-1984`, and its topic keeps `Ann lee`."""
    worded = ids[ids.str.contains("[A-Za-z]{3}") & ids.str.contains("[0-9]")]
    counts = templates("/x/" + worded).str.removeprefix("/x/").value_counts()
    rare = pd.Series(counts.index[counts <= min(FEW, len(ids) / 2)], dtype="str")
    bare = _folded(rare.str.replace(FOLDED_ID, " ")).str.strip()
    kept = rare.str.contains(FOLDED_ID) & (bare != "")
    return pd.concat([_folded(rare[kept]).str.strip(), bare[kept & (bare.str.len() >= TELLING)]], ignore_index=True)


def _announced(text: str, start: int, stop: int) -> bool:
    return not text[stop : stop + 1].isalnum() and bool(ANNOUNCED.search(text, max(0, start - 12), start))


def _paired(keys: pd.Series, values: pd.Series, wanted: list[str]) -> dict[str, str]:
    found = keys.isin(wanted)
    return dict(zip(keys[found].tolist(), values[found].tolist(), strict=True))


def _replaced(text: str, quoted: list[tuple[int, int, str]], known: dict[str, str]) -> str:
    parts, done = [], 0
    for start, stop, piece in quoted:
        if start >= done:
            parts += [text[done:start], known[piece]]
            done = stop
    return "".join([*parts, text[done:]])
