"""Make the files in `vectors/`: a vector for each English word, and the English for words of other languages.

Run it by its path, with `sentence-transformers` installed, and name a word list such as Debian's `wamerican`:
`python distil.py /usr/share/dict/american-english`.
It fetches two models, and takes a few minutes.
"""

import re
import sys
from pathlib import Path

import numpy as np
import Stemmer

TEACHER = "sentence-transformers/all-mpnet-base-v2"
TRANSLATOR = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FOLDER = Path(__file__).parent
DIMENSIONS = 160  # 256 are no more accurate
WHITENING = 0.25  # the power of its variance that each component is divided by; 0.5 would make them all equal
STEP = 0.36  # standard deviations; about the best for 16 even steps over a normal distribution
SAME_MEANING = 0.85  # the cosine from which a word is taken for the translation of another
RUNNERS_UP, LEAD = 30, 0.12  # and it must be this much nearer than the target of this rank
SHORTEST_FOREIGN = 5  # letters; shorter pieces of the translator's vocabulary are mostly parts of words


def main(word_list: Path) -> None:
    import torch
    from sentence_transformers import SentenceTransformer

    teacher, translator = (
        SentenceTransformer(name, model_kwargs={"dtype": torch.bfloat16}) for name in (TEACHER, TRANSLATOR)
    )
    topical = starter_words()
    known = [word for word in by_number(teacher.tokenizer.get_vocab()) if re.fullmatch("[a-z]{2,}", word)]
    common = [*known, *sorted(topical - set(known))]  # a tokenizer numbers its words by falling frequency
    english = [*common, *with_new_stems(word_list, common)]
    pieces = {piece[1:].lower() for piece in translator.tokenizer.get_vocab() if piece.startswith("▁")}
    foreign = sorted(word for word in pieces - set(english) if word.isalpha() and len(word) >= SHORTEST_FOREIGN)
    vectors, sources, targets = (
        model.encode(words, batch_size=256, normalize_embeddings=True)
        for model, words in ((teacher, english), (translator, foreign), (translator, common))
    )
    np.save(FOLDER / "vectors/vectors.npy", compressed(vectors))
    (FOLDER / "vectors/words.txt").write_text("\n".join(english) + "\n", "utf-8")
    rows = zip(foreign, translations(sources, targets), strict=True)
    meanings = {word: common[row] for word, row in rows if row >= 0 and common[row] in topical}
    for meaning, *words in map(str.split, (FOLDER / "glossary.txt").read_text("utf-8").splitlines()):
        meanings |= dict.fromkeys(set(words) - topical, meaning)
    lines = [f"{word}\t{meaning}\n" for word, meaning in sorted(meanings.items())]
    (FOLDER / "vectors/translations.txt").write_text("".join(lines), "utf-8")


def by_number(vocabulary: dict[str, int]) -> list[str]:
    return sorted(vocabulary, key=vocabulary.__getitem__)


def starter_words() -> set[str]:
    rows = (line.split("\t") for file in FOLDER.glob("*.tsv") for line in file.read_text("utf-8").splitlines())
    return {word for row in rows for word in re.findall(r"\b[a-z]{2,}\b", f"{row[1]} {row[2]}".lower())}


def with_new_stems(word_list: Path, known: list[str]) -> list[str]:
    """Return the shortest word of the list for each stem that none of the `known` words has."""
    stemmer, listed = Stemmer.Stemmer("english"), word_list.read_text("utf-8").lower().split()
    words = sorted((word for word in listed if re.fullmatch("[a-z]{4,}", word)), key=len, reverse=True)
    shortest = dict(zip(stemmer.stemWords(words), words, strict=True))
    return sorted(shortest[stem] for stem in shortest.keys() - set(stemmer.stemWords(known)))


def compressed(vectors: np.ndarray) -> np.ndarray:
    """Return the leading principal components, partly whitened, in 16 steps each and two to a byte."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** WHITENING
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    steps = np.floor(reduced / (STEP * reduced.std()) + 8).clip(0, 15).astype(np.uint8)
    return steps[:, : DIMENSIONS // 2] << 4 | steps[:, DIMENSIONS // 2 :]


def translations(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return for each source the row of the nearest target, or -1 if none means the same.

    Words that the model hardly knows all lie close together, so a match must also stand out from its runners-up.
    """
    found = []
    for block in np.array_split(sources, 100):
        cosines = block @ targets.T
        best, crowd = cosines.max(axis=1), np.partition(cosines, -RUNNERS_UP, axis=1)[:, -RUNNERS_UP]
        found.append(np.where((best >= SAME_MEANING) & (best - crowd >= LEAD), cosines.argmax(axis=1), -1))
    return np.concatenate(found)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
