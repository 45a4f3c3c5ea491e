"""Stop before installing, if PyTorch has no build for this computer. Runs on any Python 3."""

import platform
import sys

SUPPORTED = (
    "edubook needs Python 3.11 to 3.14, on 64-bit Linux, on Windows for x86-64, "
    "or on macOS 14 or later with Apple silicon."
)
MACHINES = {"Linux": ("x86_64", "aarch64"), "Windows": ("AMD64",), "Darwin": ("arm64",)}


def problem(python, system, machine, macos):
    if not (3, 11) <= python <= (3, 14):
        return f"This is Python {python[0]}.{python[1]}. Try: make PYTHON=python3.11"
    if machine not in MACHINES.get(system, ()):
        return f"This Python is for {system} on {machine}."
    if system == "Darwin" and int(macos.split(".")[0]) < 14:
        return f"This is macOS {macos}."
    return None


if __name__ == "__main__":
    here = sys.version_info[:2], platform.system(), platform.machine(), platform.mac_ver()[0]
    if problem(*here):
        sys.exit(f"{SUPPORTED} {problem(*here)}")
