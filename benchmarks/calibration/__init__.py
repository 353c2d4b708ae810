"""Audit the auditor: simulate papers whose truth is known, and count the audit's mistakes."""
