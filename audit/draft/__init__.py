"""Start a claim file from a table of data, a table of results or a paper's PDF."""
