"""The strict model and the field types that the claim schema is built from."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic.functional_validators import ModelWrapValidatorHandler
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

from audit.errors import InputError, suggestion
from audit.stats.metrics import metric
from audit.stats.printed import Printed


def problem(message: str, *at: str | int) -> PydanticCustomError:
    """A validation error that points below the model that raises it."""
    return PydanticCustomError("problem", "{message}", {"message": message, "at": at})


def problems(faults: Iterable[InputError]) -> ValidationError:
    """Several at once, each with its keys."""
    details = [InitErrorDetails(type=problem(str(f), *f.at), input=None) for f in faults]
    return ValidationError.from_exception_data("problems", details)


def faults_in(invalid: ValidationError) -> list[InputError]:
    """One for each place, in plain words."""
    found: dict[object, InputError] = {}
    for error in invalid.errors():
        # The branch of a union stands among the keys, as 'list[...]' does.
        keys = (key for key in error["loc"] if not str(key).endswith("]"))
        at = (*keys, *error.get("ctx", {}).get("at", ()))
        # A list is also too short once its faulty items are taken out.
        follows = any(fault.at[: len(at)] == at for fault in found.values())
        if not (follows and error["type"] != "problem"):
            found.setdefault((at, error["msg"]), InputError(_in_words(error), *at))
    return list(found.values())


def _in_words(error: ErrorDetails) -> str:
    if error["type"] == "missing":
        return f"Missing key '{error['loc'][-1]}'. Add it."
    if error["type"] in ("problem", "value_error"):
        return error["msg"].removeprefix("Value error, ")
    expected = re.sub(r" or instance of \w+", "", error["msg"])
    expected = expected.replace("tuple", "list").replace("Tuple", "The list")
    found = "nothing" if error["input"] is None else f"{error['input']!r:.60}"
    return f"{expected.replace('dictionary', 'map of keys')}; found {found}."


class Model(BaseModel):
    """Frozen, and an unknown key is an error that names the nearest valid one."""

    model_config: ClassVar[ConfigDict] = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False
    )

    @model_validator(mode="wrap")
    @classmethod
    def _known_keys(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        unknown = [key for key in given if key not in known] if isinstance(given, dict) else []
        if not unknown:
            return validate(given)
        faults = [InputError(f"Unknown key '{k}'. {suggestion(k, known)}", k) for k in unknown]
        try:
            validate({key: value for key, value in given.items() if key in known})
        except ValidationError as invalid:
            # What is missing may be the key that was misspelt.
            faults += [fault for fault in faults_in(invalid) if fault.at and fault.at[0] in given]
        raise problems(faults)

    def given(self, *keys: str) -> list[str]:
        return [key for key in keys if getattr(self, key) is not None]


def _as_written(value: Any) -> Any:
    """A number or boolean as the file spells it, so that 0.90 keeps its zero."""
    if isinstance(value, int | float):
        return getattr(value, "text", str(value))
    return value


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _printed(text: str) -> str:
    return Printed.parse(text).text


def _safe_id(text: str) -> str:
    allowed = all(c.isascii() and (c.isalnum() or c in "-_.") for c in text)
    if not (allowed and text[:1].isalnum() and len(text) <= 80 and ".." not in text):
        raise problem(f"'{text}' can't be an id. Use up to 80 letters, digits, '-', '_' and '.'.")
    return text


_SCALAR = {"type": ["string", "number", "boolean"]}

Text = Annotated[str, BeforeValidator(_as_written), WithJsonSchema(_SCALAR)]
Texts = Annotated[
    tuple[Text, ...],
    BeforeValidator(listed),
    WithJsonSchema({"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}]}),
]
Id = Annotated[Text, AfterValidator(_safe_id)]
Number = Annotated[Text, AfterValidator(_printed)]
MetricName = Annotated[str, AfterValidator(lambda name: metric(name).name)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Size = Annotated[int, Field(ge=1, le=10**9)]
Sizes = Annotated[
    tuple[Size, ...],
    Field(min_length=1, max_length=20),
    BeforeValidator(listed),
    WithJsonSchema({"type": ["integer", "array"], "items": {"type": "integer"}}),
]


class Assumption(Model):
    """Something that the paper leaves open. The report lists each one."""

    what: Text
    why: Text
