"""The features of an activity log, for OULAD and for a school's own exports alike."""

from edubook.datasets.events.clicks import OTHER, click_features
from edubook.datasets.events.database import CLICK_SCHEMA, Events, click_dataset
from edubook.datasets.events.pace import site_pace
from edubook.datasets.events.relative import relative_to_course

__all__ = [
    "CLICK_SCHEMA",
    "OTHER",
    "Events",
    "click_dataset",
    "click_features",
    "relative_to_course",
    "site_pace",
]
