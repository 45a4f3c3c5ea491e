"""The one exception that users are meant to read."""


class EdubookError(Exception):
    """A problem that the user can fix. The command line prints it without a traceback."""
