"""What the data shows with no re-run. Nothing here downloads a file."""

from audit.findings.baseline import below_baseline
from audit.findings.catalogue import FINDINGS
from audit.findings.checks import check_data
from audit.findings.description import DataChecks, check_description
from audit.findings.doubting import doubts
from audit.findings.inspection import inspect_file
from audit.findings.strength import strongest_column

__all__ = [
    "FINDINGS",
    "DataChecks",
    "below_baseline",
    "check_data",
    "check_description",
    "doubts",
    "inspect_file",
    "strongest_column",
]
