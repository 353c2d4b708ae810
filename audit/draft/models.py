"""Whether words in a table name a model."""

from audit.learners.names import NAMES
from audit.learners.registry import is_extra, step_class
from audit.learners.vocabulary import meaning_of


def is_model(name: str) -> bool:
    """A scaler or a sampler has a known name too, and a row that is named so is a setting."""
    meaning = meaning_of(name)
    if meaning.kind != "step":
        return meaning.kind != "unknown"
    step = NAMES[meaning.name].step if meaning.name in NAMES else meaning.name
    return is_extra(step) or hasattr(step_class(step), "predict")
