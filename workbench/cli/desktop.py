"""The command that adds the workbench to the desktop's menu."""

import click

from workbench.cli import output
from workbench.core import add_to_menu, remove_from_menu


@click.command()
@click.option("--remove", is_flag=True, help="Take it out again. Your projects stay.")
@output.json_option
def desktop(remove: bool, as_json: bool) -> None:
    """Add the workbench to your applications menu, and open projects with it (Linux).

    JSON: `files` and `notes`.
    """

    change = remove_from_menu() if remove else add_to_menu()
    if as_json:
        output.print_json({"files": list(map(str, change.files)), "notes": change.notes})
        return
    for path in change.files:
        output.write_line(f"{'Removed' if remove else 'Wrote'} {path}")
    output.print_notes(change.notes if change.files else ["It was not in the menu."])


COMMANDS = (desktop,)
