"""The papers' models on a user's own table: `edubook compare`, and its notebook's plumbing."""
