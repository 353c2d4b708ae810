"""The strict model and the field types that the claim schema is built from."""

from typing import Annotated, Any, ClassVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from audit.errors import suggestion
from audit.stats.metrics import metric
from audit.stats.printed import Printed


def problem(message: str, *at: str | int) -> PydanticCustomError:
    """A validation error that points below the model that raises it."""
    return PydanticCustomError("problem", "{message}", {"message": message, "at": at})


class Model(BaseModel):
    """Frozen, and an unknown key is an error that names the nearest valid one."""

    model_config: ClassVar[ConfigDict] = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            for key in given:
                if key not in cls.model_fields:
                    raise problem(f"Unknown key '{key}'. {suggestion(key, cls.model_fields)}", key)
        return given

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
