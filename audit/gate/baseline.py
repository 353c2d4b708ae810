"""Read a baseline, and check that a run can be compared with it."""

from pathlib import Path

from pydantic import ValidationError

from audit.errors import InputError
from audit.model.result import Result

_REMAKE = "Make one with 'audit run --out DIR' and use DIR/results.json."


def read_baseline(path: Path) -> Result:
    try:
        baseline = Result.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: can't read the baseline: {error.strerror}. {_REMAKE}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: the baseline is not UTF-8 text. {_REMAKE}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
        raise InputError(f"{path}: this is not an audit's results ({cause}). {_REMAKE}") from None
    if baseline.pending:
        raise InputError(
            f"{path}: the baseline's run stopped before {', '.join(baseline.pending)}. {_REMAKE}"
        )
    return baseline


def check_comparable(baseline: Result, quick: bool) -> None:
    """Quick and full runs have different budgets, so their estimates differ by design."""
    if baseline.provenance.quick and not quick:
        raise InputError(
            "The baseline is from a quick run and this run is full, so they can't be compared. "
            "Add --quick, or make the baseline again without it."
        )
    if quick and not baseline.provenance.quick:
        raise InputError(
            "The baseline is from a full run and this run is quick, so they can't be compared. "
            "Drop --quick, or make the baseline again with it."
        )


def margins(baseline: Result) -> dict[tuple[str, str], float | None]:
    """By paper and claim. Null is the default margin."""
    return {(p.id, claim.id): claim.margin for p in baseline.papers for claim in p.claims}
