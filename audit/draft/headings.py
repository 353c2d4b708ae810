"""Which metric a heading or a caption names, and what else it says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from audit.stats.metrics import METRICS

_PRINTED_AS = {
    "accuracy": "accu, accur, accuracies, classification accuracy, correctly classified instances",
    "error_rate": "incorrectly classified instances, miss classification rate, misclassification",
    "balanced_accuracy": "bal acc, balanced acc, bal accuracy",
    "sensitivity": "sen, sensi, rec, detection rate, hit rate",
    "specificity": "spe, speci, tn rate",
    "precision": "prec, pre",
    "fpr": "far",
    "fnr": "missed alarm rate, missed detection rate",
    "f1": "f1 measure, f meas, f value, fm",
    "auroc": "roc, roc area, au roc, roc curve, area under curve, area under the curve, "
    "area under roc, area under the roc curve, area under roc curve",
    "average_precision": "prc, prc area, auc pr, aupr, auc prc",
    "kappa": "kappa statistic, kappa statistics, cohen s kappa",
    "mcc": "matthews correlation coefficient, matthew s correlation coefficient",
    "rmse": "root mean square error",
}
_ONLY_IN_CAPITALS = {"for", "ap", "pre", "fm", "dor", "far"}
_INITIALS = (
    {"p": "precision", "r": "sensitivity", "f": "f1", "a": "accuracy", "ac": "accuracy"},
    {"pr": "precision", "re": "sensitivity", "ac": "accuracy"},
    {"pre": "precision", "rec": "sensitivity"},
    {"pre": "precision", "acc": "accuracy"},
    {"se": "sensitivity", "sp": "specificity", "ac": "accuracy"},
    {"sn": "sensitivity", "sp": "specificity", "ac": "accuracy"},
)
"""These name metrics only where the first two stand together: P alone may be a p-value."""
_WORD = re.compile(r"\b[Ll][Rr][+−-](?!\w)|[^\W_]+(?:\.\d+)?")
_LONGEST_NAME = 6
_SAYS_NOTHING = re.compile(
    r"(?i)(?:±|\+/-) ?(?:sd|std|se)\w*\.?|\((?:sd|std|avg)\s*\)|\bavg ?± ?std\b"
    r"|(?:95 ?% ?)?\bCI\b|\bin ?(?:%|percent\w*)|\^\w+|[%↑↓*†‡]"
    r"|\b(?:scores?|rates?|values?|mean|overall|percent(?:age)?|measures?|results?|of|the"
    r"|performance|evaluation|metrics?)\b"
)
_NO_SCORE = re.compile(
    r"(?i)[@Δ∆]|\b(?:std|sd|se|stdev|deviation|standard|variance|gain|diff\w*|improve\w*|change"
    r"|drop|increase|decrease|lower|upper|ci|p|rank|time|seconds?|ms|loss|epochs?"
    r"|threshold|cut-?off|squared?|top-?[2-9]|no\. of|number|size|year"
    r"|params|latency)\b"
)
OTHER_MEASURE = re.compile(r"(?i)\b(?:c-ind\w+|concordance|iou|jaccard|mse|correlation)\b")


@dataclass(frozen=True)
class Heading:
    metrics: tuple[str, ...]
    rest: str
    """Its other words, such as 'training' or a model's name."""
    percent: bool

    @property
    def is_no_score(self) -> bool:
        """It is a score's spread or change, or a time or a count."""
        named = _NO_SCORE.search(self.rest) or OTHER_MEASURE.search(self.rest)
        return named is not None or len(self.rest.split()) > 12


@dataclass(frozen=True)
class Mention:
    metric: str
    start: int
    end: int


def mentions(text: str) -> Iterator[Mention]:
    """The longest names, from left to right. A name may be broken anywhere, as in 'Preci sion'."""
    words, at = list(_WORD.finditer(text)), 0
    while at < len(words):
        for end in range(min(at + _LONGEST_NAME, len(words)), at, -1):
            written = "".join(word[0] for word in words[at:end])
            key = _key(written)
            if key in _spellings() and (key not in _ONLY_IN_CAPITALS or written.isupper()):
                yield Mention(_spellings()[key], words[at].start(), words[end - 1].end())
                at = end - 1
                break
        at += 1


def heading(text: str) -> Heading:
    text = re.sub(r"\b[A-Z]_(?=[a-z]{3})", "", text)  # P with 'rec' below it is not 'Prec'.
    found, rest = list(mentions(text)), text
    for mention in reversed(found):
        rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    metrics = tuple(dict.fromkeys(mention.metric for mention in found))
    return Heading(metrics, _telling(rest), says_percent(text))


def headings(texts: Sequence[str]) -> list[Heading]:
    """Those of one table, which settle each other's meaning."""
    last = [_key("".join(_WORD.findall(text)[-1:])) for text in texts]
    initials = {
        initial: name
        for family in _INITIALS
        if set(list(family)[:2]) <= set(last)
        for initial, name in family.items()
    }
    means = any(re.search(r"(?i)average (?:accuracy|recall|f)", text) for text in texts)
    spelt = []
    for text, word in zip(texts, last, strict=True):
        if word in initials:
            text = re.sub(rf"(?i)(?<![^\W_]){word}\b(?=\W*$)", initials[word], text)
        spelt.append(re.sub(r"(?i)\baverage ", "", text) if means else text)
    return list(map(heading, spelt))


def glossary(text: str) -> dict[str, str]:
    """The metrics for which a paper coins a short name, as in 'detection rate (DR)'."""
    found = {}
    for coined in re.finditer(r"\(([A-Z][A-Za-z]{1,5})\)", text):
        before = text[max(coined.start() - 60, 0) : coined.start()].rstrip()
        for mention in mentions(before):
            alike = before[mention.start].casefold() == coined[1][0].casefold()
            if mention.end == len(before) and alike and not heading(coined[1]).metrics:
                found[coined[1]] = mention.metric
    return found


def says_percent(text: str) -> bool:
    return re.search(r"(?i)(?<!\d)(?<!\d )%|per ?cent", text) is not None


def _telling(text: str) -> str:
    kept = re.sub(r"[(\[][\s/,.-]*[)\]]", "", _SAYS_NOTHING.sub(" ", text))
    return " ".join(kept.split()).strip(" .,:;/-–_")


def _key(name: str) -> str:
    return re.sub(r"[\s_']|(?<=.)-(?=.)", "", name.casefold().replace("−", "-"))


@cache
def _spellings() -> dict[str, str]:
    plain = [metric for metric in METRICS.values() if not metric.average]
    found = {_key(name): m.name for m in plain for name in (m.name, m.label, *m.aliases)}
    return found | {
        _key(spelling): name for name, each in _PRINTED_AS.items() for spelling in each.split(", ")
    }
