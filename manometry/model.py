"""The base of every stored value, and the array types."""

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

Pressure = NDArray[np.float32]
"""mmHg by (time, sensor). NaN where nothing was recorded."""

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


class Model(BaseModel):
    """Immutable, checked on construction, and written to JSON as it stands."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
