"""The `edubook` command. Each command imports what it needs, so that `--help` is quick."""

import io
import sys

import typer

from edubook.cli import (
    audit,
    benchmark,
    build,
    compare,
    data,
    features,
    listing,
    publish,
    run,
    verify,
    worksheet,
)
from edubook.errors import EdubookError
from edubook.machine import NEEDS_LIBOMP

app = typer.Typer(
    help="Rerun papers on predicting student performance, and judge what comes back.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
data_app = typer.Typer(help="Download and verify the datasets.", no_args_is_help=True)
app.add_typer(data_app, name="data")
data_app.command()(data.fetch)
data_app.command()(data.check)
data_app.command()(data.addresses)
app.command()(build.build)
app.command(context_settings={"ignore_unknown_options": True})(run.run)
app.command()(publish.publish)
app.command()(verify.verify)
app.command("list")(listing.list_chapters)
app.command()(features.features)
app.command()(compare.compare)
app.command()(benchmark.benchmark)
app.command()(audit.audit)
app.command()(worksheet.worksheet)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows pipes lack the minus sign, among others
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except EdubookError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if "libomp" not in str(error):
            raise
        sys.exit(f"Error: {NEEDS_LIBOMP}")
