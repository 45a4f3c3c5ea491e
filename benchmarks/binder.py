"""Each chapter as Binder opens it: at quick scale, on one core, from an empty cache.

    python -m benchmarks.binder [CHAPTER]...

It fails if a chapter would not fit in Binder's memory beside JupyterLab. Linux only.
"""

import os
import sys
import tempfile

from benchmarks.timing import cost_of
from edubook.chapters import find_chapters

GIGABYTES = 2.0

if __name__ == "__main__":
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    too_large = []
    for chapter in find_chapters(sys.argv[1:] or ["all"]):
        with tempfile.TemporaryDirectory() as out:
            # The command's own process, which waits for the kernel, stands for JupyterLab's.
            cost = cost_of("-m", "edubook", "run", chapter.name, "--scale", "quick", "--out", out)
        print(f"{chapter.name}: {cost}", flush=True)
        if cost.gigabytes > GIGABYTES:
            too_large.append(chapter.name)
    if too_large:
        sys.exit(f"Over {GIGABYTES:g} GB: {', '.join(too_large)}")
