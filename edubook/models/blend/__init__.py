"""The book's own model for any table: a weighted mean of four plain learners."""

from edubook.models.blend.estimator import MEMBERS, BlendClassifier, BlendRegressor

__all__ = ["MEMBERS", "BlendClassifier", "BlendRegressor"]
