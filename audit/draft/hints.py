"""What a paper's text says of its split and of resampling, for a person to confirm."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.draft.pdf import Page

_MOST_SENTENCES = 2
_LONGEST = 320
_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8, "ten": 10}
_FOLDS = re.compile(
    rf"(?i)(?<![kK][-−])\b([2-9]|[1-9]\d|{'|'.join(_NUMBERS)})"
    r"[ -]{0,2}folds?\b(?! (?:increase|higher|lower|risk))"
    r"|\bk[ -]?fold\b[^.]{0,60}?\bk ?= ?(\d{1,2})\b"
)
_SHARE = r"(?<![\d.])(\d\d(?:\.\d+)?) ?(?:%|percent)"
_TEST_AFTER = re.compile(rf"(?i){_SHARE}(?:(?!train|valid|accura)[^%.]){{0,50}}?\b(?:test|held)")
_TEST_BEFORE = re.compile(rf"(?i)\btest(?:ing)?(?: \w+)? \({_SHARE}\)")
_RATIO = re.compile(r"(?<![\d.])(\d\d) ?%? ?(?:[:/–-]|and) ?(\d\d)(?![\d.]\d)")
_OF_A_SPLIT = re.compile(r"(?i)split|divid|partition|train")
_SAMPLERS = {
    r"SMOTE[ +-]?ENN": "SMOTEENN",
    r"SMOTE[ +-]?Tomek": "SMOTETomek",
    r"Borderline[ -]?SMOTE": "BorderlineSMOTE",
    r"SMOTE|synthetic minority": "SMOTE",
    r"ADASYN": "ADASYN",
    r"random(?:ly)? ?over[ -]?sampl": "RandomOverSampler",
    r"random(?:ly)? ?under[ -]?sampl": "RandomUnderSampler",
}


@dataclass(frozen=True)
class Hint:
    sentence: str
    page: int


def hints_in(pages: Sequence[Page]) -> dict[str, list[Hint]]:
    """By the line of a claim file that they suggest, the most often suggested first."""
    found: dict[str, list[Hint]] = {}
    for page in pages:
        for sentence in re.split(r"(?<=[a-z)%\]]\.) (?=[A-Z])", page.text):
            if re.search(r"\bet al\b|\[\d+[\],–-]|\bdoi\b", sentence) and " we " not in sentence:
                continue  # It tells of another paper.
            for line, at in _suggested(sentence):
                start = max(0, min(at - _LONGEST // 2, len(sentence) - _LONGEST))
                found.setdefault(line, []).append(Hint(sentence[start:][:_LONGEST], page.number))
    ordered = sorted(found.items(), key=lambda item: -len(item[1]))
    return {line: sorted(hints, key=_vagueness)[:_MOST_SENTENCES] for line, hints in ordered}


def _vagueness(hint: Hint) -> int:
    """A sentence that says what came first tells the most, and a title the least."""
    if re.search(r"(?i)\b(?:before|after|prior|only|split\w*|train\w*)\b", hint.sentence):
        return 0
    return 1 if hint.page > 1 else 2


def _suggested(sentence: str) -> Iterator[tuple[str, int]]:
    if folds := _FOLDS.search(sentence):
        said = (folds[1] or folds[2]).casefold()
        yield f"split: kfold, folds: {_NUMBERS.get(said, said)}", folds.start()
    if each := re.search(r"(?i)leave[ -]one[ -]out|\bLOOCV\b", sentence):
        yield "split: leave_one_out", each.start()
    if holdout := _holdout(sentence):
        yield holdout
    for pattern, step in _SAMPLERS.items():
        if sampler := re.search(pattern, sentence, re.IGNORECASE):
            yield f"before_split: [{step}]", sampler.start()
            break


def _holdout(sentence: str) -> tuple[str, int] | None:
    if not _OF_A_SPLIT.search(sentence):
        return None
    for ratio in _RATIO.finditer(sentence):
        if int(ratio[1]) + int(ratio[2]) == 100:
            return f"split: holdout, test_share: {min(ratio[1], ratio[2])}%", ratio.start()
    share = _TEST_BEFORE.search(sentence) or _TEST_AFTER.search(sentence)
    if share and float(share[1]) <= 50:
        return f"split: holdout, test_share: {share[1]}%", share.start()
    return None
