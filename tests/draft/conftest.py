import pytest

import audit
from audit.claimfile.load import load_paper


class Draft:
    def __init__(self, path):
        self.path, self.text, self.file = path, path.read_text("utf-8"), load_paper(path).file

    @property
    def cells(self):
        """By the table's part, the row and the heading."""
        return {
            (table.where.partition(": ")[2], name, heading): cell
            for table in self.file.tables
            for name, row in table.rows.items()
            for heading, cell in zip(table.metrics, row, strict=True)
            if cell != "-"
        }


@pytest.fixture
def draft(tmp_path):
    def draft(table=None, **options):
        if table is not None:
            options["table"] = tmp_path / "table.txt"
            options["table"].write_text(table, "utf-8")
        return Draft(audit.draft_claims(out=tmp_path / "claim.yaml", **options))

    return draft
