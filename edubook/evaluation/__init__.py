"""Splits, fitting over splits, metrics, statistical tests and explanations."""
