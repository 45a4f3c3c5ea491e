"""Run the benchmarks: `python -m benchmarks [NAME]... [--PEER PYTHON]...`.

Keras, deepctr-torch and AutoGluon each live in an environment of their own, whose interpreter the
option names. Without it, that one comparison is left out. Each script's docstring gives its method,
and says how to make that environment.
"""

import argparse
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
PEERS = {"cnn_lstm": "keras", "fdpn": "deepctr", "blend": "autogluon"}
HELPERS = {"__main__", "timing", *(f"{name}_{peer}" for name, peer in PEERS.items())}
BENCHMARKS = sorted({file.stem for file in FOLDER.glob("*.py")} - HELPERS)


def succeeds(name, options):
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    if name in PEERS and (python := getattr(options, PEERS[name])):
        command += [f"--{PEERS[name]}", python]
    print(f"\n== {name}", flush=True)
    return subprocess.run(command, cwd=FOLDER.parent).returncode == 0


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}")
for peer in PEERS.values():
    parser.add_argument(f"--{peer}", metavar="PYTHON")
options = parser.parse_args()
if unknown := sorted(set(options.names) - set(BENCHMARKS)):
    parser.error(f"there is no benchmark {unknown[0]!r}: choose from {', '.join(BENCHMARKS)}")
if failed := [name for name in options.names or BENCHMARKS if not succeeds(name, options)]:
    sys.exit(f"These benchmarks failed: {', '.join(failed)}")
