"""Find the estimators in `edubook.models`, so that a new one is tested unasked."""

import importlib
import inspect
import pkgutil

import edubook.models


def public_classes(base, package=edubook.models):
    """The subclasses of `base` that the package's modules define, but for abstract ones."""
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for name, cls in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
            own = cls.__module__ == found.name and not name.startswith("_")
            if own and issubclass(cls, base) and not inspect.isabstract(cls):
                yield cls
