"""Finds the programs of a benchmark that keeps some of them out of tuning."""

import sys

GROUPS = ("tuned", "held-out")


def tuned_and_held_out(folder, names):
    """Returns each group's name and files. `names` may choose programs or whole groups."""
    groups = {group: sorted((folder / group).glob("*.*js")) for group in GROUPS}
    known = [*GROUPS, *(path.stem for paths in groups.values() for path in paths)]
    for name in names:
        if name not in known:
            sys.exit(f"There is no {name}; choose from {', '.join(known)}")
    chosen = {group: [path for path in paths if not names or group in names or path.stem in names]
              for group, paths in groups.items()}
    return [(group, paths) for group, paths in chosen.items() if paths]
