"""What a run ran on. Nothing here may name a path, a host or a user."""

import hashlib
import platform
import re
import subprocess
from importlib.metadata import distributions, requires, version
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from edubook.folders import book_root
from edubook.machine import prepare_torch


def provenance() -> dict[str, Any]:
    return {"packages": _packages(), "commit": _commit(), "hardware": _hardware()}


def rounds_like(run: dict[str, Any]) -> bool:
    """Whether this processor rounds as the one did that made this `run.json`."""
    return run["hardware"].get("rounding") == _rounding()


def _packages() -> dict[str, str]:
    direct = {
        re.split(r"[^\w.-]", line)[0] for line in requires("edubook") or [] if "extra" not in line
    }
    installed = {package.name.lower(): package.version for package in distributions()}
    versions = {name: installed[name] for name in sorted(direct) if name in installed}
    return {"python": platform.python_version(), "edubook": version("edubook"), **versions}


def _commit() -> str | None:
    if not (book_root() / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.check_output(command, cwd=book_root(), text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _hardware() -> dict[str, Any]:
    details = Path("/proc/cpuinfo")  # on Linux, `platform` doesn't name the processor
    named = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": named[1] if named else platform.processor(),
        "cores": cpu_count(),
        "rounding": _rounding(),
    }


def _rounding() -> str:
    """A digest of a few sums, whose last digits depend on the processor's instructions."""
    import torch

    from edubook.models.kernels.products import multiply

    prepare_torch("cpu")
    numbers = np.random.default_rng(0).normal(size=(1, 200, 200))
    x = torch.tensor(numbers).float()
    with threadpool_limits(1):
        results = [numbers @ numbers, np.exp(numbers), x @ x, multiply(x, x), x.sigmoid().sum(2)]
    return hashlib.sha256(b"".join(np.asarray(each).tobytes() for each in results)).hexdigest()[:12]
