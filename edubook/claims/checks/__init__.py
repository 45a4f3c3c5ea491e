"""The arithmetic checks, by subject. Import them from `edubook.claims.arithmetic`."""
