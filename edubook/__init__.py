"""Rerun five papers on predicting student performance, and judge what comes back."""
