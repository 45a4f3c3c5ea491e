"""The book's blend, as it was entered on the leaderboards of the five papers' tasks.

edubook benchmark fdpn --model examples/blend.py:BlendClassifier
edubook benchmark dkbne_alexnet --model examples/blend.py:BlendRegressor
"""

from edubook.models.blend import BlendClassifier, BlendRegressor

__all__ = ["BlendClassifier", "BlendRegressor"]
