"""Call the command line as a user would."""

import os
import subprocess
import sys


def python(*arguments, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        encoding="utf-8",
    )


def edubook(*arguments, **options):
    return python("-m", "edubook", *arguments, **options)


def succeeded(done):
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def assert_one_message(done, *phrases):
    assert done.returncode != 0
    assert "Traceback" not in done.stdout + done.stderr
    assert sum(line.startswith("Error") for line in done.stderr.splitlines()) == 1, done.stderr
    for phrase in phrases:
        assert str(phrase) in done.stderr
