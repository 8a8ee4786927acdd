"""Arrow's compute functions are made at import time, where a type checker cannot see them."""

from typing import Any

import pyarrow.compute

compute: Any = pyarrow.compute
