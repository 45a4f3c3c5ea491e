"""Run every benchmark in turn: `python -m benchmarks [--keras PYTHON] [--deepctr PYTHON]`.

TensorFlow and deepctr-torch each live in an environment of their own, whose interpreter the option
names. Each script's docstring gives its method, and says how to make that environment.
"""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--keras", metavar="PYTHON")
parser.add_argument("--deepctr", metavar="PYTHON")
peers = parser.parse_args()


def script(name, python=sys.executable):
    return [python, "-m", f"benchmarks.{name}"]


commands = {
    name: script(name)
    for name in ("oulad_features", "hybridstacknet", "dkbne_alexnet", "rbe_ensemble", "audit")
}
# deepctr-torch calls out on import, so it gets no network.
commands["fdpn"] = peers.deepctr and ["unshare", "-rn", *script("fdpn", peers.deepctr)]
commands["cnn_lstm"] = peers.keras and [*script("cnn_lstm"), "--keras", peers.keras]

for name, command in commands.items():
    print(f"\n== {name}" + ("" if command else ": skipped, as its peer was not given"), flush=True)
    if command:
        subprocess.run(command, cwd=Path(__file__).parents[1], check=True)
