import os
from types import SimpleNamespace

import pytest
from commands import edubook, succeeded
from servers import serving


@pytest.fixture(scope="session", autouse=True)
def _no_real_data(tmp_path_factory):
    """No test can see the user's datasets or cache, or reach a real address."""
    with pytest.MonkeyPatch.context() as patch, serving(tmp_path_factory.mktemp("none")) as mirror:
        for name in [name for name in os.environ if name.startswith("EDUBOOK_")]:
            patch.delenv(name)
        patch.setenv("EDUBOOK_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("EDUBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("EDUBOOK_MIRROR", mirror)
        yield


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    """Runs a chapter through the command line, once."""
    out, runs = tmp_path_factory.mktemp("runs"), {}

    def run(name):
        if name not in runs:
            done = succeeded(edubook("run", name, "--scale", "smoke", "--out", out))
            runs[name] = SimpleNamespace(done=done, folder=out / name)
        return runs[name]

    return run
