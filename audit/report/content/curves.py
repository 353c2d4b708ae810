"""The headline's curves. To draw another field of `Curves`, add its plot to `_PLOTS`."""

from dataclasses import replace

from audit.judge.plain.account import Account
from audit.report import wording
from audit.report.blocks import Block, Curves, Paragraph
from audit.report.plots import CurvePlot

_PLOTS = {
    "roc": CurvePlot(
        "ROC", "False positive rate", "True positive rate", (), diagonal="guessing", covers=(0, 1)
    ),
    "calibration": CurvePlot(
        "Calibration", "Predicted probability", "Observed share", (),
        diagonal="perfect calibration", dots=True, covers=(0, 1),
    ),
}  # fmt: skip


def curve_blocks(account: Account) -> list[Block]:
    stories = sorted(account.stories, key=lambda story: not story.is_headline)
    drawn = [(s.claim, s.shown) for s in stories if s.shown and s.shown.curves]
    if not drawn:
        return []
    claim, first = drawn[0]
    others = [r.curves for _, r in drawn if r.data == first.data and r.curves != first.curves]
    plots = [
        replace(plot, curve=curve, others=list(dict.fromkeys(getattr(o, field) for o in others)))
        for field, plot in _PLOTS.items()
        if (curve := getattr(first.curves, field))
    ]
    source = wording.dotted(first.data, wording.reading_label(first.reading))
    caption = [f"Out-of-fold predictions of {claim.method or claim.id} ({source})."]
    if others:
        caption.append("Thin lines are the paper's other methods on the same data.")
    if diagonals := [plot.diagonal for plot in plots if plot.diagonal]:
        caption.append(f"The dashed diagonal is {', or '.join(diagonals)}.")
    return [Curves(plots), Paragraph(" ".join(caption), "note")]
