"""The one training loop that every network in the book shares.

Networks are *stacked*: every parameter and buffer has a leading `runs` axis, and `forward` maps
(runs, batch, ...) to (runs, batch, outputs). A model builds a stack of one. The loop joins such
networks, so that independent runs share the overhead of each step and nothing else.
"""
