"""The factorization deep product neural network (FDPN) of Jiao (2022), with switchable parts."""

from edubook.models.fdpn.estimator import FDPN, STRUCTURES

__all__ = ["FDPN", "STRUCTURES"]
