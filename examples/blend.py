"""The book's blend, as it was entered on the leaderboards of the five papers' tasks.

edubook benchmark fdpn --model examples/blend.py:Blend
edubook benchmark dkbne_alexnet --model examples/blend.py:BlendRegressor
"""

from edubook.models.blend import BlendClassifier, BlendRegressor

Blend = BlendClassifier()

__all__ = ["Blend", "BlendRegressor"]
