"""One row of scores on 1733 test rows with unknown class counts, beside mlscorecheck."""

import logging
from functools import partial

from mlscorecheck.check.binary import check_1_testset_no_kfold

from audit.arithmetic import check_scores
from benchmarks.timing import Row, best_of

ROWS = 1733
TARGET = 20
SCORES = {"sens": 0.87, "spec": 0.84, "acc": 0.87, "ppv": 0.86}
"""No class counts fit these when rounded, so every count has to be ruled out."""


def _mlscorecheck() -> bool:
    """It needs the class counts, so each is tried in turn. It tests rounding alone."""
    return any(
        not check_1_testset_no_kfold({"p": p, "n": ROWS - p}, SCORES, eps=0.005)["inconsistency"]
        for p in range(1, ROWS)
    )


def measure() -> list[Row]:
    logging.getLogger("mlscorecheck").setLevel(logging.WARNING)
    check = partial(check_scores, {name: f"{value:.2f}" for name, value in SCORES.items()}, ROWS)
    agree = check().truncated and not _mlscorecheck()
    ours, theirs = best_of(check, 7), best_of(_mlscorecheck, 2)
    note = "Both rule out rounding; audit's time includes finding the truncated fits."
    return [
        Row(
            work=f"Four scores on {ROWS} rows, class counts unknown",
            against="mlscorecheck",
            ours=ours,
            theirs=theirs,
            target=f"{TARGET}× faster",
            met=agree and theirs >= TARGET * ours,
            note=note if agree else "The two disagree.",
        )
    ]
