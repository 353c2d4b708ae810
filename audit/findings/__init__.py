"""What the data shows with no re-run. Nothing here downloads a file."""

from audit.findings.baseline import below_baseline
from audit.findings.checks import check_data, check_description
from audit.findings.description import DataChecks
from audit.findings.inspection import inspect_file

FINDINGS = (
    "duplicate_rows", "description_mismatch", "known_copy", "inverted_labels",
    "missing_codes", "target_leak", "below_baseline", "invalid_parameter",
)  # fmt: skip

__all__ = [
    "FINDINGS",
    "DataChecks",
    "below_baseline",
    "check_data",
    "check_description",
    "inspect_file",
]
