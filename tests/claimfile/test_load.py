import pytest

from audit.claimfile.load import load_paper, merge
from audit.errors import InputError

FILE = """\
format: 1
id: example
paper: {title: An example}
data:
  dataset: cleveland
  target: num
  positive: no
protocol:
  split: holdout
  test_rows: 45
methods:
  knn:
    steps: [StandardScaler, KNeighborsClassifier]
claims:
  - id: headline
    method: knn
    scores: {accuracy: 88.9%, AUC: 0.90}
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "p.yaml").write_bytes(text.encode(encoding))
        return load_paper(tmp_path / "p.yaml")

    return load


def test_printed_numbers_and_labels_stay_text(load):
    file = load(FILE).file
    assert file.claims[0].scores == {"accuracy": "88.9%", "auroc": "0.90"}
    assert file.data.positive == ("no",)


@pytest.mark.parametrize("written", ["88,47%", "88.47 %", "'88,47 %'", "0,8847"])
def test_decimal_commas_and_spaces_work_inside_braces(load, written):
    printed = load(FILE.replace("88.9%", written)).file.claims[0].printed
    assert {name: p.value for name, p in printed.items()} == {"accuracy": 0.8847, "auroc": 0.9}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(load, encoding):
    assert load(FILE.replace("\n", "\r\n"), encoding).file == load(FILE).file


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("test_rows", "test_row", 10, "Did you mean 'test_rows'"),
        ("88.9%", "88.9", 17, "Is that a percentage"),
        ("accuracy", "acuracy", 17, "Did you mean 'accuracy'"),
        ("AUC", "acc", 17, "given already"),
        ("method: knn", "method: kn", 16, "Did you mean 'knn'"),
        ("split: holdout", "split: kfold", 10, "no effect"),
        ("split: holdout", "split: random", 9, "'holdout', 'kfold'"),
        ("  target: num\n", "", 4, "Missing key 'target'"),
        ("id: example", "id: ../../x", 2, "can't be an id"),
        ("format: 1", "format: 2", 1, "should be 1"),
        ("test_rows: 45", "test_rows: 45\n  test_rows: 50", 11, "given twice"),
        ("test_rows: 45", "test_rows: -3", 10, "greater than or equal to 1"),
        ("  target", "\ttarget", 6, "Not valid YAML"),
        ("{title: An example}", "!!python/object/apply:os.getcwd []", 3, "data only"),
        (
            "Classifier]\n",
            "Classifier]\n    tune: {by: grid, space: {a.b: {low: 3, high: 1}}}\n",
            14,
            "less than",
        ),
        ("AUC: 0.90}\n", "AUC: 0.90}\n    margin: 0.05\n", 18, "needs its reason"),
        (
            "0.90}\n",
            "0.90}\nreadings:\n  - id: r\n    why: w\n    data: {exlude: a}\n",
            21,
            "'exclude'",
        ),
    ],
)
def test_a_fault_is_reported_with_its_line_and_fix(load, old, new, line, message):
    with pytest.raises(InputError, match=rf"p\.yaml:{line}: .*{message}"):
        load(FILE.replace(old, new))


def test_aliases_cannot_unfold_past_the_limit(load):
    bomb = "a0: &a0 [x, x]\n" + "".join(
        f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 30)
    )
    with pytest.raises(InputError, match="Past the limit"):
        load(bomb)


@pytest.mark.parametrize("text", ["a: " + "[" * 5000, "a: &a [*a]", "#" * 600_000])
def test_deep_endless_and_huge_files_are_refused(load, text):
    with pytest.raises(InputError, match="limit"):
        load(text)


def test_overrides_merge_maps_replace_lists_and_delete_on_null():
    base = {"a": {"x": 1, "y": 2}, "b": [1, 2], "c": 3}
    assert merge(base, {"a": {"y": 5}, "b": [7], "c": None}) == {"a": {"x": 1, "y": 5}, "b": [7]}


def test_a_reading_with_another_split_drops_the_old_sizes(load):
    paper = load(FILE + "readings: [{id: cv, why: w, protocol: {split: kfold, folds: 10}}]")
    protocol = paper.settings[1].protocol
    assert (protocol.folds, protocol.test_rows) == (10, None)


def test_a_reading_that_changes_nothing_for_a_claim_is_not_counted(load):
    text = FILE.replace("methods:", "methods:\n  other: {steps: [SVC]}")
    paper = load(text + "readings: [{id: r, why: w, methods: {other: {steps: [GaussianNB]}}}]")
    assert [s.reading for s in paper.settings_of(paper.file.claims[0])] == ["as-stated"]
