"""Get, verify, load and simulate each dataset."""
