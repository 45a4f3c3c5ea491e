"""Time the commands that have no benchmark of their own: `python -m benchmarks.commands`.

Each is a fresh process with an empty cache and the default number of workers.
"""

import tempfile
from pathlib import Path

from benchmarks.timing import cost_of
from edubook.benchmark.catalogue import all_tasks

LINEAR = """
from sklearn.linear_model import LogisticRegression, Ridge

classifier, regressor = LogisticRegression(max_iter=1000), Ridge()
"""
COMMANDS = [
    "--help",
    "list",
    "audit --n 500 --accuracy 0.9 --precision 0.9 --recall 0.9 --f1 0.9",
    "data check",
    "worksheet hybridstacknet --out one",
    "worksheet all",
    "build --out site",
    "benchmark",
    "benchmark rbe_ensemble",
]

if __name__ == "__main__":
    for task in all_tasks():
        model = "regressor" if "mae" in task.record["metrics"] else "classifier"
        COMMANDS.append(f"benchmark {task.name} --model linear.py:{model}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "linear.py").write_text(LINEAR)
        for command in COMMANDS:
            print(f"{command}:", cost_of("-m", "edubook", *command.split(), cwd=folder), flush=True)
