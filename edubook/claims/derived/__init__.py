"""Figures that only one paper's ledger needs, derived from its chapter's experiments."""
