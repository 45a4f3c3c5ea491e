"""The tables and figures of the book, in one theme."""
