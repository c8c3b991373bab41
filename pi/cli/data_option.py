"""The `--data` option of the commands that work on the data folder alone."""

from pathlib import Path

import click

from pi.settings import load_settings

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    callback=lambda context, option, data: data or load_settings().server.data,
    help="The folder of campaigns and the PIN, if not the one in the settings.",
)
