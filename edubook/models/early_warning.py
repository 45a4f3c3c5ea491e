"""The early-warning contest's entrants."""

from edubook.models.blend import BlendClassifier

RiskBlend = BlendClassifier
