"""Time rivals in alternating rounds, and whole commands in fresh processes."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from statistics import median
from time import perf_counter, process_time, sleep
from typing import NamedTuple

import psutil


def alternate(sides, rounds=5, clock=process_time):
    """Seconds a round for each of `sides`, a dict of functions. Warm them up first if they need it.

    The order is reversed every other round, so that a change in load falls on all alike.
    """
    seconds = {name: [] for name in sides}
    for number in range(rounds):
        for name in reversed(sides) if number % 2 else sides:
            started = clock()
            sides[name]()
            seconds[name].append(clock() - started)
    return seconds


def report(what, ours, theirs, rival):
    """Print how many times as fast as `rival` we are: the rounds' median ratio, and its range."""
    ratios = [slow / fast for fast, slow in zip(ours, theirs, strict=True)]
    print(
        f"{what}: {median(ratios):.1f} times as fast as {rival} "
        f"({min(ratios):.1f} to {max(ratios):.1f} in {len(ratios)} rounds; "
        f"{median(ours):.3g} s against {median(theirs):.3g} s)",
        flush=True,
    )


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    gigabytes: float

    def __str__(self):
        return "{:.1f} s, {:.1f} s of processor, {:.2f} GB".format(*self)


def cost_of(*arguments, cwd=None):
    """Run `python ARGUMENTS` with an empty cache. Memory is the peak of all its processes."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as printed:
        started, before, peak = perf_counter(), os.times(), 0
        command, variables = [sys.executable, *map(str, arguments)], {"EDUBOOK_CACHE": cache}
        process = psutil.Popen(
            command, cwd=cwd, env=os.environ | variables, stdout=printed, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.Error):  # a worker may end while it is being read
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            sleep(0.1)
        if process.returncode:
            printed.seek(0)
            sys.exit(printed.read())
        of_children = sum(os.times()[2:4]) - sum(before[2:4])
        return Cost(perf_counter() - started, of_children, peak / 1e9)
