"""What the data shows with no re-run. Nothing here downloads a file."""

from audit.findings.baseline import below_baseline
from audit.findings.checks import check_data, check_description, inspect_file
from audit.findings.description import DataChecks

__all__ = ["DataChecks", "below_baseline", "check_data", "check_description", "inspect_file"]
