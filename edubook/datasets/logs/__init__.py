"""Turn a school's activity log and its roster into one row a student, as known in some week.

`files` reads the log and `days` dates its rows; `roster` and `matching` say whose they are; `kinds`
sorts their items, and `table` hands them to `edubook.datasets.events`.
"""

from edubook.datasets.logs.days import Period
from edubook.datasets.logs.files import Log, LogColumns, moodle_columns, read_log
from edubook.datasets.logs.roster import Roster, read_roster
from edubook.datasets.logs.table import Features, student_features

__all__ = [
    "Features",
    "Log",
    "LogColumns",
    "Period",
    "Roster",
    "moodle_columns",
    "read_log",
    "read_roster",
    "student_features",
]
