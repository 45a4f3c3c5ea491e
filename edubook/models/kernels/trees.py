"""The trees of scikit-learn's random forest, straight from its compiled builder.

On a few hundred rows, most of `RandomForestClassifier.fit` is spent cloning and validating its
trees. The same builder with the same random draws grows the very same trees, as the tests check.
The builder is private, hence scikit-learn's pin.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.tree._criterion import Gini
from sklearn.tree._splitter import BestSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

LARGEST = np.iinfo(np.int32).max


def grow_trees(
    data: np.ndarray, codes: np.ndarray, seeds: np.ndarray, tried: int, depth: int | None
) -> Iterator[Tree]:
    """For each seed, a Gini tree on a bootstrap sample, trying `tried` features at each split.

    `data` is float32, and `codes` numbers each row's class from 0.
    """
    rows, features = data.shape
    classes = np.array([codes.max() + 1], dtype=np.intp)
    target = codes.astype(np.float64)[:, None]
    generator = np.random.RandomState(0)  # reseeding one is much cheaper than making one a tree
    for seed in seeds:
        generator.seed(seed)
        draws = np.bincount(generator.randint(0, rows, rows), minlength=rows).astype(np.float64)
        generator.seed(seed)
        splitter = BestSplitter(Gini(1, classes), tried, 1, 0.0, generator, None)
        tree = Tree(features, classes, 1)
        builder = DepthFirstTreeBuilder(splitter, 2, 1, 0.0, depth or LARGEST, 0.0)
        builder.build(tree, data, target, draws, None)
        yield tree
