"""Relations that hold for any test rows, and for means over test sets."""

from fractions import Fraction

from audit.arithmetic.solver.windows import Windows, accuracy_window


def broken(windows: Windows, binary: bool) -> str | None:
    """The first relation that the scores break, in words."""
    accuracy = accuracy_window(windows)
    if accuracy.empty:
        if "sensitivity_weighted" in windows:
            return "accuracy equals weighted sensitivity, and the error rate is 1 minus either"
        return "accuracy and error rate add up to 1"
    if "kappa" in windows and windows["kappa"].low > accuracy.high:
        return "kappa is never above accuracy"
    if "mae" in windows and "rmse" in windows and windows["mae"].low > windows["rmse"].high:
        return "the MAE of a set of predictions is never above their RMSE"
    # With more classes, a macro F1 may leave out those that were never found, and rise past this.
    for average in ("", "_weighted", "_macro") if binary else ("", "_weighted"):
        precision, recall = (
            min(windows[name].high, Fraction(1)) if name in windows else Fraction(1)
            for name in (f"precision{average}", f"sensitivity{average}")
        )
        # The harmonic mean is concave, so averaging over classes or folds can only lower F1.
        f1 = windows.get(f"f1{average}")
        if f1 and f1.low * (precision + recall) > 2 * precision * recall:
            return "F1 is never above the harmonic mean of precision and sensitivity"
    return None
