"""The estimator and the training loop that every network in the book shares.

A network is an ordinary `nn.Module` from (batch, ...) to (batch, outputs). The loop may *stack*
independent runs of one, so that they share the overhead of each step and nothing else.
"""
