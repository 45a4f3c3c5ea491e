"""Rerun five papers on predicting student performance, and judge what comes back."""

import time

# The cache stores no fit whose source files were edited after this moment.
IMPORTED_AT = time.time()
