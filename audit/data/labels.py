"""Which spellings in a column of text are one label, and which are no label at all."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from audit.data.column import Column, Floats, name_key
from audit.text import listing

MISSING = frozenset(
    {"", "?", "na", "n/a", "nan", "null", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}
)
COMMON_SHARE = 0.05
"""A spelling that is rarer than this among its like is a slip."""
_COMMON_CELLS = 3
_SHORT_WORDS = {"y", "n", "no", "si", "ja", "ok", "m", "f"}


def spread(texts: Sequence[str], values: Mapping[str, float]) -> Floats:
    """The value of each cell, or NaN where its text has none."""
    lookup = defaultdict(lambda: np.nan, values)
    return np.fromiter(map(lookup.__getitem__, texts), np.float64, len(texts))


def labels_as_written(name: str, texts: Sequence[str], labels: Mapping[str, str]) -> Column:
    """`labels` has the label of each text that isn't missing."""
    levels = sorted(set(labels.values()), key=lambda label: (name_key(label), label))
    if all(re.fullmatch(r"-?\d+(\.\d+)?", level) for level in levels):
        levels.sort(key=float)
    codes = {level: float(code) for code, level in enumerate(levels)}
    values = spread(texts, {text: codes[label] for text, label in labels.items()})
    return Column(name, values, tuple(levels))


def read_labels(name: str, texts: Sequence[str], quotes_codes: bool = False) -> Column:
    """Stray spellings are one label, written the commonest way. Codes stay apart."""
    counts: Counter[str] = Counter()
    written = Counter(texts)
    for text, cells in written.items():
        counts[text.strip()] += cells
    alike: dict[str, list[str]] = defaultdict(list)
    for spelling, _ in counts.most_common():
        alike[name_key(spelling)].append(spelling)
    na = alike.get("na", [])
    sets = [spellings for key, spellings in alike.items() if key not in MISSING]
    if any(_are_codes(spellings, counts) for spellings in sets):
        sets = [part for spellings in sets for part in _by_case(spellings)]

    def column(sets: list[list[str]]) -> Column:
        labels = {spelling: spellings[0] for spellings in sets for spelling in spellings}
        present = {text: labels[text.strip()] for text in written if text.strip() in labels}
        return replace(labels_as_written(name, texts, present), note=_merged(name, sets))

    if not na:
        return column(sets)
    literal = column([*sets, na])
    if quotes_codes or not _among_codes(na[0], [spellings[0] for spellings in sets]):
        return replace(column(sets), literal=literal)
    note = f"In '{name}', {na[0]} is read as a code like {sets[0][0]}, not as a missing value."
    return replace(literal, note=" ".join(filter(None, (note, literal.note))))


def _are_codes(spellings: list[str], counts: Counter[str]) -> bool:
    """AA, Aa and aa, or hid and hId, where each is common. Never a word, such as Yes and YES."""
    if len(spellings) < 2 or name_key(spellings[0]) in _SHORT_WORDS:
        return False
    least = max(_COMMON_CELLS, COMMON_SHARE * sum(counts[spelling] for spelling in spellings))
    common = [part[0] for part in _by_case(spellings) if counts[part[0]] >= least]
    return len(common) > 1 and (len(name_key(common[0])) <= 2 or not all(map(_is_word, common)))


def _is_word(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text)
    return all(word.islower() or word.isupper() or word.istitle() for word in words)


def _by_case(spellings: Iterable[str]) -> list[list[str]]:
    parts = defaultdict(list)
    for spelling in spellings:
        parts["".join(filter(str.isalpha, spelling))].append(spelling)
    return list(parts.values())


def _among_codes(na: str, labels: list[str]) -> bool:
    """NA among EU and AS, or Na among Mg and Al."""
    alike = [
        label
        for label in labels
        if len(label) == 2 and label.isalpha() and label[0].isupper()
        if label.isupper() == na.isupper()
    ]
    all_words = all(label.casefold() in _SHORT_WORDS for label in alike)
    return na in ("NA", "Na") and not all_words and 2 * len(alike) > len(labels)


def _merged(name: str, sets: list[list[str]]) -> str | None:
    merged = [spellings for spellings in sets if len(spellings) > 1]
    if not merged:
        return None
    others = " So are other such spellings." if len(merged) > 1 else ""
    return f"In '{name}', {listing(map(repr, merged[0][:4]))} are read as one label.{others}"
