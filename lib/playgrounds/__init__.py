"""Playgrounds: the reader moves the points, and `lib` clusters them again as they move.

Start with base.py, which they all share. It builds on board.py, editing.py and challenge.py.
Each file in `HOMES` says what one playground draws, and formula.py reads a typed linkage rule.
"""

from pkgutil import resolve_name

from lib.playgrounds.base import Playground

HOMES = {
    "line": "line:Line",
    "linkages": "linkages:Linkages",
    "ward": "ward:Ward",
    "cut": "cut:Cut",
    "chains": "chains:Chains",
    "dbscan": "dbscan:Stepped",
    "skyline": "skyline:Skyline",
    "methods": "methods:Methods",
}


def playground(name: str, link: str = "") -> None:
    """Show a playground, in which points can be dragged, added, sprayed and removed.

    Parameters
    ----------
    name : str
        line, linkages, ward, cut, chains, dbscan, skyline or methods.
    link : str, optional
        A link to this playground, as copied from the site. Its points and settings are restored.
    """
    from lib.show.apps import present  # not at the top, as the browser has no Matplotlib

    present(opened, name, link)


def opened(name: str, link: str = "") -> Playground:
    if name not in HOMES:
        raise ValueError(f"There is no playground {name!r}; choose from {', '.join(HOMES)}.")
    app = resolve_name(f"{__name__}.{HOMES[name]}")(name)
    if link:
        app.on_follow(link)
    return app
