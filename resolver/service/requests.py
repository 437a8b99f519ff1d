"""What a client may ask, and how much at once."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from resolver.errors import InputError, LimitError

BODY_BYTES = 1_000_000
QUERIES = 200
EXTENDED_IDS = 1000
CANDIDATES = 25

T = TypeVar("T")


class Reference(BaseModel):
    """A cell that is itself reconciled."""

    id: str
    name: str = ""


Value = str | bool | int | float | Reference | None


class Property(BaseModel):
    pid: str
    v: Value | list[Value]

    @property
    def text(self) -> str:
        """The first value that is not blank."""
        values = self.v if isinstance(self.v, list) else [self.v]
        texts = (it.name or it.id if isinstance(it, Reference) else _text(it) for it in values)
        return next((it for it in texts if it.strip()), "")


class Query(BaseModel):
    """Its type is not read, because all of a project's entities are of one type."""

    query: Value = None
    limit: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    properties: list[Property] = []

    @property
    def text(self) -> str:
        return Property(pid="", v=self.query).text

    @property
    def candidates(self) -> int:
        return min(int(self.limit or 5), CANDIDATES)


class Extension(BaseModel):
    ids: list[str]
    properties: list[Reference]


_BATCH, _EXTENSION = TypeAdapter(dict[str, Query]), TypeAdapter(Extension)


def batch(text: str) -> dict[str, Query]:
    """The parameter `queries`."""
    queries = _parsed(_BATCH, text, "queries")
    if len(queries) > QUERIES:
        raise LimitError(f"A batch has at most {QUERIES} queries, not {len(queries):,}.")
    return queries


def extension(text: str) -> Extension:
    """The parameter `extend`."""
    asked = _parsed(_EXTENSION, text, "extend")
    if len(asked.ids) > EXTENDED_IDS:
        raise LimitError(f"At most {EXTENDED_IDS:,} ids are extended at once.")
    return asked


def _parsed(shape: TypeAdapter[T], text: str, name: str) -> T:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, (name, *first['loc'])))}: {first['msg']}.") from None


def _text(value: str | float | None) -> str:
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    return "" if value is None else str(value)
