"""What the data shows with no re-run. Nothing here downloads a file."""

from audit.judge.findings.baseline import below_baseline
from audit.judge.findings.checks import check_data, check_description, inspect_file
from audit.judge.findings.description import DataChecks

__all__ = ["DataChecks", "below_baseline", "check_data", "check_description", "inspect_file"]
