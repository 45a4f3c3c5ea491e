"""A researcher's own model against the book's, on a named task's very splits."""
