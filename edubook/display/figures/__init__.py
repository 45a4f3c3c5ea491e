"""The figures: shared ones by subject, and a module for those that only one chapter draws."""
