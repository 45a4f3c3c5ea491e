"""Time rivals in alternating rounds, so that a change in the machine's load falls on all alike."""

from statistics import median
from time import process_time


def alternate(sides, rounds=5, clock=process_time):
    """Seconds a round for each of `sides`, a dict of functions. Warm them up first if they need it.

    The order is reversed every other round.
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
