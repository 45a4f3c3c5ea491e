"""Executing, publishing and verifying chapters, and building the site."""
