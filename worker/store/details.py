"""Small typed values that the tables hold as JSON."""

from typing import Any, Self

from pydantic import BaseModel
from sqlalchemy import JSON, Dialect, TypeDecorator

from manometry.messages import Message
from manometry.messages.phrases import NOTHING
from manometry.model.base import Model, Worded
from manometry.model.corrections import Reading
from worker.store.states import Reason, State


class Summary(Worded):
    """What the service remembers of a report when retention has removed its files."""

    headline: Message = NOTHING
    abnormal: bool = False
    cautions: tuple[Message, ...] = ()
    """Those of the export that the recording was converted from."""
    priors: tuple[str, ...] | None = None
    """The fingerprints of the earlier studies that it quotes. Releases before 0.4 did not keep them."""
    priors_complete: bool = True
    has_exact_waveform: bool = False
    """Its waveform has every value of the export, and so can be read in that one's place."""

    def as_signed(self, reading: Reading) -> Self:
        """With the signer's diagnosis in place of the software's."""
        from manometry.interpret.conclusion import label_line  # It brings the analysis, which a listener never needs.

        own = {"headline": label_line(reading.pattern, conclusive=reading.conclusive)}
        return self.model_copy(update=own | {"abnormal": reading.pattern not in (None, "normal")})


class Inputs(Model):
    """What a report was made from."""

    key: str
    """It changes with the files, the options, the settings and the release."""
    files: str
    options: str
    """These two are in words, for people."""
    recording: str = ""
    """It changes only with what the annotations were found in: the recording's files, its catheter and its rate."""


class Dismissal(Model):
    """How a job was before a person dismissed it, so that this can be undone."""

    state: State
    cause: str
    reason: Reason
    doubt: str
    deliveries: tuple[int, ...]
    """Those that the dismissal cancelled."""


class AsJson(TypeDecorator[BaseModel]):
    """A column that holds one value of a pydantic model."""

    impl = JSON(none_as_null=True)
    cache_ok = True

    def __init__(self, model: type[BaseModel]) -> None:
        super().__init__(none_as_null=True)
        self.model = model

    def process_bind_param(self, value: BaseModel | None, dialect: Dialect) -> Any:
        return value and value.model_dump(mode="json", exclude_defaults=True)

    def process_result_value(self, value: Any, dialect: Dialect) -> BaseModel | None:
        return None if value is None else self.model.model_validate(value)
