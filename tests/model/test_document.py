import pytest

from audit.model.document import read_document

TEXT = "title: Größe ± 1\npositive: yes\nsplit: 70:30\ncopies: true\n"


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        f"%YAML 1.1\n---\n{TEXT}".encode(),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        TEXT.encode("utf-16"),
        TEXT.replace(": ", ":\xa0").encode(),
    ],
    ids=["plain", "yaml 1.1", "windows", "utf-16", "no-break spaces"],
)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.yaml").write_bytes(saved)
    content = read_document(tmp_path / "a.yaml").content
    assert content == {"title": "Größe ± 1", "positive": "yes", "split": "70:30", "copies": True}
