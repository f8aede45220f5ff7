"""Gathers the licences of all that the page carries."""

import re
from importlib.metadata import distribution
from importlib.resources import files

from pctdiff.page import bundle

_LICENCE_FILE = re.compile(r"LICEN[CS]E|AUTHORS")


def licences() -> list[dict[str, str]]:
    """Returns a title and a text for each package, and for each file in licences/."""
    notices = [_of_package(name) for name in ("pctdiff", *bundle.LIBRARIES)]
    folder = files("pctdiff.page") / "licences"
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        title, _, text = file.read_text("utf-8").partition("\n")
        notices.append({"title": title, "text": text.strip()})
    return notices


def _of_package(name: str) -> dict[str, str]:
    package = distribution(name)
    texts = [file.read_text("utf-8") for file in package.files or () if _LICENCE_FILE.match(file.name)]
    return {"title": f"{package.name} {package.version}", "text": "\n\n".join(texts)}
