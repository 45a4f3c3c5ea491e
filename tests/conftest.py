import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def empty_mirror(tmp_path_factory):
    """A loopback server that has no files."""
    handler = partial(_Quiet, directory=tmp_path_factory.mktemp("mirror"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session", autouse=True)
def _no_real_data(tmp_path_factory, empty_mirror):
    """No test can see the user's datasets or cache, or reach a real address."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("EDUBOOK_")]:
            patch.delenv(name)
        patch.setenv("EDUBOOK_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("EDUBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("EDUBOOK_MIRROR", empty_mirror)
        yield
