"""A result in words that an editor understands, for the summary, the report and the letter."""
