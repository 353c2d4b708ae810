"""Every kind of finding. To add one, write its record beside its detector and list it here."""

from audit.findings.baseline import BELOW_BASELINE
from audit.findings.description import DESCRIPTION_MISMATCH
from audit.findings.duplicates import DUPLICATE_ROWS
from audit.findings.kind import FindingKind
from audit.findings.missing_codes import MISSING_CODES
from audit.findings.near_copies import NEAR_COPIES
from audit.findings.origins import INVERTED_LABELS, KNOWN_COPY
from audit.findings.parameters import INVALID_PARAMETER
from audit.findings.repeated_subjects import REPEATED_SUBJECTS
from audit.findings.synthetic_rows import SYNTHETIC_ROWS
from audit.findings.target_leak import TARGET_LEAK
from audit.findings.time_order import TIME_ORDER

FINDINGS: dict[str, FindingKind] = {
    kind.code: kind
    for kind in (
        DUPLICATE_ROWS,
        DESCRIPTION_MISMATCH,
        KNOWN_COPY,
        INVERTED_LABELS,
        MISSING_CODES,
        BELOW_BASELINE,
        INVALID_PARAMETER,
        # Each doubt leaves alone what an earlier one's guard keeps together.
        REPEATED_SUBJECTS,
        SYNTHETIC_ROWS,
        NEAR_COPIES,
        TIME_ORDER,
        TARGET_LEAK,
    )
}
