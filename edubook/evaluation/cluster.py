"""Send the fits to a Dask cluster. The cache stays on the machine that runs the chapter."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from edubook.errors import EdubookError

_PATIENCE = 10  # seconds


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Within this block `fit_splits` uses the scheduler at `address`, or with None this machine."""
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise EdubookError("A scheduler needs Dask: install edubook's `dask` extra.") from None
    try:
        client = Client(address, timeout=_PATIENCE)
    except (OSError, ValueError) as error:
        raise EdubookError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client, parallel_config(backend="dask"):
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise EdubookError(f"The Dask scheduler at {address} has no workers.") from None
        # Threads of one worker would share PyTorch's generator, and seeds would stop deciding.
        if max(client.nthreads().values()) > 1:
            raise EdubookError("Start each Dask worker with `--nthreads 1`, and use `--nworkers`.")
        yield
