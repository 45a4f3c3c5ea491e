"""Keep some rows out of every test set, such as those on which settings were chosen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from edubook.evaluation.splits import Split


def never_testing(splits: Sequence[Split], rows: ArrayLike) -> list[Split]:
    """Move the masked `rows` from each test set to its training set."""
    barred = np.asarray(rows, dtype=bool)
    return [
        replace(
            split,
            train=np.union1d(split.train, split.test[barred[split.test]]),
            test=split.test[~barred[split.test]],
        )
        for split in splits
    ]
