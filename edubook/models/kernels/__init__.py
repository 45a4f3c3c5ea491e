"""Fast stand-ins for single layers, each tested against the plain layer.

A kernel is a subclass of one plain layer. It overrides `forward` alone, uses the same parameters,
and calls the plain `forward` on any device but the CPU. An estimator names its kernels as
`kernels = {PlainLayer: FastLayer}`, and `fast=False` turns them off. Every hand-written backward
pass, and every private call into PyTorch or scikit-learn, is in this folder.
"""
