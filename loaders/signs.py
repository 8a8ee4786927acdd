"""The many ways to write that a regulator activates or represses."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Stated to go both ways, which is not the same as unstated: it overrules another row's sign.
BOTH = 0.0
WORDS = {
    1.0: r"a|\+|\+?1([.,]0+)?|->|up\W?(regulat\w+)?|(activ|induc|promot|stimulat|enhanc)\w*"
    r"|act|pos(itive\w*)?( regulation)?",
    -1.0: r"r|[-\u2212\u2013](1([.,]0+)?)?|-\||down\W?(regulat\w+)?"
    r"|(repress|inhibit|suppress|silenc)\w*|rep|neg(ative\w*)?( regulation)?",
    BOTH: r"d|dual|both|mixed|ambiguous|\+/?-|-/?\+|±|a/r|activ\w*\W+repress\w*",
    np.nan: r"|\?|\.|0([.,]0+)?|u|n/?a|nan|none|null|unknown|unsigned|undetermined|regulat\w*|pd",
}


def sign_of(word: str) -> float | None:
    """1, -1, BOTH, NaN for "not stated", or None for a word that is no sign."""
    return next(
        (sign for sign, pattern in WORDS.items() if re.fullmatch(pattern, word.casefold())), None
    )


def parse_signs(column: pd.Series) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each cell's sign, and whether the cell was understood."""
    codes, words = pd.factorize(column)
    signs = [sign_of(word) for word in words]
    understood = np.array([sign is not None for sign in signs], dtype=bool)
    return np.array(signs, dtype=float)[codes], understood[codes]
