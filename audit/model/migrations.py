"""Results in an earlier format, brought up to today's."""

import re
from typing import Any

Json = dict[str, Any]

_SUBJECTS_IN_FORMAT_1 = {
    "target_leak": r"'(.*)' alone predicts '",
    "known_copy": r"(?:The file is|.* patients of) the dataset '([^']*)'",
    "invalid_parameter": r"(\S+) does not accept '.*' as (\S+) \(row",
}
"""Format 1 named a finding's subject only in its message."""
_UNCHECKED_IN_FORMAT_1 = "The data can't be had, so this was not checked."


def upgraded(result: Any) -> Any:
    """Anything that isn't a well-formed format 1 is left for the schema to accept or refuse."""
    if not (isinstance(result, dict) and result.get("format") == 1):
        return result
    try:
        provenance = result["provenance"] | {"verdict_rules": 1}
        papers = [_paper(paper) for paper in result["papers"]]
    except (KeyError, TypeError):
        return result | {"format": 2}
    return result | {"format": 2, "provenance": provenance, "papers": papers}


def _paper(paper: Json) -> Json:
    findings = [{"subject": _subject(finding)} | finding for finding in paper["findings"]]
    faulted = {finding["claim"] for finding in findings}
    claims = [{"holds": _holds(claim, claim["id"] in faulted)} | claim for claim in paper["claims"]]
    return paper | {"findings": findings, "claims": claims}


def _subject(finding: Json) -> str | None:
    pattern = _SUBJECTS_IN_FORMAT_1.get(finding["code"])
    found = re.match(pattern, finding["message"], re.DOTALL) if pattern else None
    return ".".join(found.groups()) if found else None


def _holds(claim: Json, has_finding: bool) -> bool | None:
    if claim["verdict"] is not None:
        return None
    if has_finding or claim["arithmetic"] == "inconsistent":
        return False
    if claim["kind"] == "matrix":
        return True if claim["arithmetic"] == "consistent" else None
    return None if claim["reason"] == _UNCHECKED_IN_FORMAT_1 else True
