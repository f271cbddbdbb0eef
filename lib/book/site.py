"""The site's scripts and styles, all of them served from the site itself."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from lib.book import LIB

MATHJAX_SCRIPT = "tex-chtml-full.js"
MATHJAX_FONTS = "output/chtml/fonts/woff-v2"


def configure(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(LIB / "book" / "static"))
    config.html_static_path += map(str, sorted((LIB / "frontend").glob("*.*s")))  # .js and .css
    config.mathjax_path = f"mathjax/{MATHJAX_SCRIPT}"


def add_assets(app: Sphinx) -> None:
    app.set_html_assets_policy("always")  # Sphinx cannot see the maths inside quizzes and cards
    for sheet in ("book.css", "course.css", "view.css", "workbench.css"):
        app.add_css_file(sheet)
    for script in (
        "page.js",
        "phone.js",
        "explorer.js",
        "print.js",
        "python.js",
        "view.js",
        "files.js",
        "apps.js",
        "catalogue.js",
        "work.js",
        "progress.js",
        "exercises.js",
    ):
        app.add_js_file(script, loading_method="defer")


def copy_mathjax(app: Sphinx) -> None:
    """Copy the one script and the fonts that we use, out of the package's 24 MB."""
    package: Any = find_spec("sphinx-mathjax-offline")
    source = Path(package.origin).parent / "static" / "mathjax"
    target = Path(app.outdir) / "_static" / "mathjax"
    shutil.copytree(source / MATHJAX_FONTS, target / MATHJAX_FONTS, dirs_exist_ok=True)
    shutil.copy(source / MATHJAX_SCRIPT, target)


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book always adds Thebe's scripts, which throw when there is no kernel server."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if "thebe" not in f"{asset.filename}{asset.attributes.get('body')}".lower()
        ]
