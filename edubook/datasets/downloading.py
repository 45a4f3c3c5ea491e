"""Download one file, with patience for a busy server."""

import time
from pathlib import Path

PAUSES = (1, 3, 9)  # seconds before each further try
_PASSING = {408, 429, 500, 502, 503, 504}


def download(address: str, destination: Path) -> None:
    """Raises an `OSError` if the address is wrong, or still failing after the last try."""
    for pause in PAUSES:
        try:
            return _download_once(address, destination)
        except OSError as error:
            if not _may_pass(error):
                raise
        time.sleep(pause)
    return _download_once(address, destination)


def _download_once(address: str, destination: Path) -> None:
    import pooch  # slow to import, and seldom needed
    from tqdm import tqdm

    with tqdm(desc=destination.name, total=1, unit="B", unit_scale=True, leave=False) as bar:
        pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16)(address, destination, None)


def _may_pass(error: OSError) -> bool:
    from requests import HTTPError, RequestException

    if isinstance(error, HTTPError):
        return error.response is not None and error.response.status_code in _PASSING
    return isinstance(error, RequestException)
