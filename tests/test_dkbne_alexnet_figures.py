"""The figures that DKBNE-AlexNet's ledger tests, on results whose answers are known."""

import numpy as np
import pandas as pd
import pytest

from edubook.claims.derived import dkbne_alexnet as derived


def test_orderings_are_judged_in_each_repeat():
    models = [*derived.TREES, *derived.NETWORKS, "Do nothing"]
    mae = pd.DataFrame([[9, 10, 11, 12, 12, 18], [12, 9, 13, 11, 10, 16]], columns=models)
    found = {finding: list(values) for (_, _, finding), values in derived.orderings(mae).items()}
    assert found.pop("gain over doing nothing") == [0.5, 0.25]
    assert list(found.values()) == [[True, False]] * 4


def test_a_significant_importance_must_be_a_rise_in_the_error():
    index = pd.MultiIndex.from_product([range(3), range(22)], names=["repeat", "group"])
    rise = np.random.default_rng(0).uniform(1, 2, len(index))
    columns = dict.fromkeys(derived.NAMED, rise) | {"imd_band": -rise, "exams": 0 * rise}
    found = derived.importance(pd.DataFrame(columns, index), ["exams"], seed=0)
    assert list(found["importance", "active days", "p below 0.001"]) == [True] * 3
    assert list(found["importance", "IMD band", "p below 0.05"]) == [False] * 3
    assert list(found["importance in threes", "active days", "p below 0.001"]) == [True]


def test_residuals_are_averaged_over_whole_threes_of_repeats():
    repeat, row = np.divmod(np.arange(70), 10)
    predictions = pd.DataFrame({"repeat": repeat, "row": row, "truth": row, "predicted": repeat})
    found = derived.residuals(predictions)
    assert list(found["residuals in threes", derived.HYBRID, "mean"]) == pytest.approx([3.5, 0.5])
    assert list(found["residuals", derived.HYBRID, "compressed"]) == [False] + [True] * 6
