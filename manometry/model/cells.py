"""An area of any shape on a pressure plot."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import FiniteFloat, GetCoreSchemaHandler
from pydantic_core import core_schema

from manometry.model.base import Floats


class Cells(bytes):
    """Rows of a sensor's depth, a start and an end, which is also how JSON has them.

    They are packed, because a day has tens of thousands, and each fork would copy so many objects.
    """

    @classmethod
    def of(cls, rows: ArrayLike) -> Self:
        return cls(np.asarray(rows, np.float64).tobytes())

    @property
    def rows(self) -> Floats:
        return np.frombuffer(self).reshape(-1, 3)

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.no_info_wrap_validator_function(
            lambda given, check: given if isinstance(given, cls) else cls.of(check(given)),
            handler.generate_schema(list[tuple[FiniteFloat, FiniteFloat, FiniteFloat]]),
            serialization=core_schema.plain_serializer_function_ser_schema(lambda cells: cells.rows.tolist()),
        )
