"""Looking texts up in the model-written word lists: what is sensitive, what may be, and what is plain.

The lists are in `word_lists/`. Entries are separated by white space, under a `[heading]`:

- `word` also matches its plural
- `two_words` is a phrase of up to four words, which also matches when written as one word
- `start*`, `*end` and `*inside*` match part of a word
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.interests.profiles.branches import is_harmless
from clickscape.pipeline.interests.profiles.words import Words, fold, split_words

FOLDER = Path(__file__).with_name("word_lists")
# What is known of a word, as bits. An ambiguous word has the bit of its topic.
TOPICS = {"health": 1, "religion": 2, "sexuality": 4, "politics": 8}
AMBIGUOUS = sum(TOPICS.values())
SENSITIVE, PLAIN, EXCEPTION, GIVEN_NAME, FAMILY_NAME = 16, 32, 64, 128, 256
LONGEST_PHRASE = 4  # words; so many numbers of words fit in one int64
SHORTEST_STEM = 4  # letters; a shorter word with an ending is too often another word, or a name
KEY_LENGTH = 4  # bytes at the start or end of a word that pick out the few words worth comparing with the affixes
IN_HOST = 6  # letters; shorter stems turn up in names by chance
LONGEST_HOST = 80  # characters read
ENDINGS = ("ed", "ing", "er", "ers", "est", "ly")
EMAIL = r"[^\s/]@[^\s/]|@[A-Za-z]"  # or a handle


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: pd.Index  # (words,) those that occur in phrases come first
    flags: np.ndarray  # (words,)
    phrase_words: int
    phrases: pd.Series  # flags, by the numbers of a phrase's words plus one, as digits to the base `phrase_words + 1`
    starts: dict[int, dict[int, pa.Array]]  # by flag and by length in bytes
    ends: dict[int, dict[int, pa.Array]]
    inside: str  # a regular expression for the `*inside*` entries
    stems: dict[str, tuple[str, ...]]  # long sensitive words and stems, by their first `IN_HOST` letters
    exceptions: tuple[str, ...]  # long words that only seem to hold one


def look_up(fields: pd.DataFrame, whole: bool = False) -> pd.DataFrame:
    """What the words in each row of some columns of text say, as bools.

    `sensitive`: a sensitive word, or two ambiguous ones of one topic. `ambiguous`: at least one of those.
    Under each column's own name: all its words are plain, and it has no person's name or e-mail address.
    `whole` is as for `split_words`.
    """
    count = len(fields)
    texts = pd.concat([fields[name] for name in fields], ignore_index=True).astype("str")
    words = split_words(texts, whole)
    flags = _flags(words)
    plain = ~_any(words.row[flags & (PLAIN | SENSITIVE | AMBIGUOUS) != PLAIN], len(texts)) & ~words.cut
    plain[plain] = ~texts[plain].str.contains(EMAIL, na=False)
    at = np.flatnonzero(flags & AMBIGUOUS)
    stems = pc.utf8_slice_codeunits(words.spellings.take(words.word[at]), 0, SHORTEST_STEM)
    stems = pc.utf8_rtrim(stems, "s").to_pandas()  # vote, votes and voted are one piece of evidence
    hints = pd.DataFrame({"row": words.row[at] % count, "topic": flags[at] & AMBIGUOUS, "stem": stems})
    hints = hints.drop_duplicates()
    twice = hints["row"][hints.duplicated(["row", "topic"])].to_numpy()
    return pd.DataFrame(plain.reshape(fields.shape[::-1]).T, fields.index, fields.columns).assign(
        sensitive=_any(words.row[flags & SENSITIVE > 0] % count, count) | _any(twice, count),
        ambiguous=_any(hints["row"].to_numpy(), count),
    )


def sensitive_hosts(hosts: pd.Series) -> pd.Series:
    """Whether each host has a long sensitive word anywhere in it, as `myinsulinpump.org` has."""
    known = _vocabulary()

    def has_stem(host: str) -> bool:
        places = range(min(len(host), LONGEST_HOST) - IN_HOST + 1)
        found = any(host.startswith(known.stems.get(host[at : at + IN_HOST], ()), at) for at in places)
        return found and not any(word in host for word in known.exceptions)

    return on_distinct(hosts, lambda few: few.str.lower().map(has_stem)).astype(bool)


def _any(rows: np.ndarray, count: int) -> np.ndarray:
    return np.bincount(rows, minlength=count) > 0


def _flags(words: Words) -> np.ndarray:
    """(occurrences,) what is known of each word where it stands."""
    known = _vocabulary()
    number = known.words.get_indexer(pd.Index(words.spellings.to_pylist(), object))
    flags = np.where(number >= 0, known.flags[number], 0).astype(np.int16)
    flags |= np.where(flags & EXCEPTION, 0, _affix_flags(words.spellings, known))
    flags = flags[words.word]
    followed = np.append(words.row[1:] == words.row[:-1], False)[: len(flags)]
    flags[:-1][followed[:-1] & (flags[:-1] & GIVEN_NAME > 0) & (flags[1:] & FAMILY_NAME > 0)] &= ~PLAIN
    digits = np.where(number < known.phrase_words, number + 1, 0)[words.word]
    for starts, length, found in _phrases(digits, followed, known):
        exception = found & EXCEPTION > 0
        flags[starts[~exception]] |= found[~exception]
        flags[starts[exception, None] + np.arange(length)] = PLAIN
    return flags


def _phrases(
    digits: np.ndarray, followed: np.ndarray, known: Vocabulary
) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
    """For each length from two up: where the listed phrases start, that length, and their flags."""
    starts = np.flatnonzero(digits)
    keys = digits[starts].astype(np.int64)
    for last in range(1, LONGEST_PHRASE):
        goes_on = followed[starts + last - 1]
        goes_on[goes_on] = digits[starts[goes_on] + last] > 0
        starts = starts[goes_on]
        keys = keys[goes_on] * (known.phrase_words + 1) + digits[starts + last]
        found = known.phrases.index.get_indexer(keys)
        yield starts[found >= 0], last + 1, known.phrases.to_numpy()[found[found >= 0]]


def _affix_flags(spellings: pa.Array, known: Vocabulary) -> np.ndarray:
    flags = np.where(pc.match_substring_regex(spellings, known.inside), SENSITIVE, 0).astype(np.int16)
    data = spellings.cast(pa.large_binary())
    for affixes, part in ((known.starts, _start), (known.ends, _end)):
        every = pa.concat_arrays([listed for by_length in affixes.values() for listed in by_length.values()])
        near = np.flatnonzero(pc.is_in(part(data, KEY_LENGTH), part(every, KEY_LENGTH)))
        few = data.take(near)
        for flag, by_length in affixes.items():
            for length, listed in by_length.items():
                flags[near[np.flatnonzero(pc.is_in(part(few, length), listed))]] |= flag
    return flags


def _start(data: pa.Array, length: int) -> pa.Array:
    return pc.binary_slice(data, 0, length)


def _end(data: pa.Array, length: int) -> pa.Array:
    return pc.binary_slice(data, -length)


@cache
def _vocabulary() -> Vocabulary:
    entries: defaultdict[str, int] = defaultdict(int)
    for flag, listed in _listed():
        for entry in listed:
            entries[entry] |= flag
    whole = {entry: flag for entry, flag in entries.items() if "*" not in entry}
    phrases = {tuple(entry.split("_")): flag for entry, flag in whole.items() if "_" in entry}
    digits = {word: n + 1 for n, word in enumerate(dict.fromkeys(word for phrase in phrases for word in phrase))}
    words = dict.fromkeys(digits, 0) | {entry: flag for entry, flag in whole.items() if "_" not in entry}
    for phrase, flag in phrases.items():
        if flag == SENSITIVE:
            words["".join(phrase)] = SENSITIVE
    keys = [sum(digits[word] * (len(digits) + 1) ** n for n, word in enumerate(phrase[::-1])) for phrase in phrases]
    stems: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for entry, flag in entries.items():
        stem = entry.replace("_", "")  # a start's star counts as a letter, as a whole word must be longer
        if flag & SENSITIVE and stem[0] != "*" and len(stem) > IN_HOST:
            stems[stem[:IN_HOST]] += (stem.rstrip("*"),)
    return Vocabulary(
        pd.Index(list(words), object),  # which keeps its hash table from one look-up to the next
        np.array(list(words.values()), np.int16),
        len(digits),
        pd.Series(list(phrases.values()), keys, np.int16),
        _by_length({entry: flag for entry, flag in entries.items() if entry[-1] == "*" != entry[0]}),
        _by_length({entry: flag for entry, flag in entries.items() if entry[0] == "*" != entry[-1]}),
        "|".join(entry.strip("*") for entry in entries if entry[0] == "*" == entry[-1]),
        dict(stems),
        tuple(entry for entry, flag in whole.items() if flag & EXCEPTION and len(entry) > IN_HOST),
    )


def _listed() -> Iterator[tuple[int, Iterable[str]]]:
    """Each flag, and the entries that have it, in all their forms."""
    plain, names = _read("plain"), _read("names")
    for entries in _read("sensitive").values():
        yield SENSITIVE, _with_plurals(entries)
    for topic, entries in _read("ambiguous").items():
        yield TOPICS[topic], _with_plurals(entries)
    yield PLAIN | EXCEPTION, _with_plurals(plain.pop("exceptions"))
    yield PLAIN, _inflected(_starter_words().union(*plain.values()) - set(names["names"])) - set(names["names"])
    yield GIVEN_NAME, names["given"]
    yield FAMILY_NAME, names["family"]


def _read(name: str) -> dict[str, list[str]]:
    text = re.sub(r"(?m)^#.*", "", (FOLDER / f"{name}.txt").read_text(encoding="utf-8"))
    return {heading: fold(body).split() for heading, body in re.findall(r"\[(.*)\]([^\[]*)", text)}


def _starter_words() -> set[str]:
    """The words of the starter ontology's harmless branches, with the names of its sites."""
    from clickscape.sample_data.ontology import FILES

    lines = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
    rows = pd.Series(lines, dtype="str")[is_harmless(pd.Series([line.rpartition("\t")[2] for line in lines]))]
    return set(split_words(pd.concat([rows, rows.str.lower()])).spellings.to_pylist())


def _with_plurals(entries: list[str]) -> list[str]:
    return entries + [_plural(entry) for entry in entries if len(entry) > 2 and entry[-1] not in "*s"]


def _plural(word: str) -> str:
    if word.endswith("y") and word[-2] not in "aeou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _inflected(words: set[str]) -> set[str]:
    stems = {word for word in words if len(word) >= SHORTEST_STEM and not word.endswith(("ing", "ed"))}
    singulars = {word[:-1] for word in stems if word.endswith("s") and len(word) > SHORTEST_STEM}
    endings = {
        word.removesuffix("e") + ending for word in stems - {word + "s" for word in singulars} for ending in ENDINGS
    }
    return words | singulars | endings | {_plural(word) for word in words if len(word) > 2}


def _by_length(affixes: dict[str, int]) -> dict[int, dict[int, pa.Array]]:
    groups: defaultdict[int, defaultdict[int, list[bytes]]] = defaultdict(lambda: defaultdict(list))
    for entry, flag in affixes.items():
        affix = entry.strip("*").encode()
        groups[flag][len(affix)].append(affix)
    return {
        flag: {length: pa.array(listed, pa.large_binary()) for length, listed in group.items()}
        for flag, group in groups.items()
    }
