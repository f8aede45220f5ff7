"""Puts the page together: its markup, style and scripts, and all that they need, in one file."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from pctdiff.errors import refusal
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.page import bundle, notices, runtime
from pctdiff.page.bridge.options import described
from pctdiff.run.claims import Claims
from pctdiff.run.files import check_writable, replacing
from pctdiff.templates.bundled import TEMPLATES, copy_template

_EXAMPLES = ("duplicates.xlsx", "supplier-a.csv", "supplier-b.csv", "forecast-v1.xlsx", "forecast-v2.xlsx")
# A wheel carries the examples in the package; an editable install reads the checkout's.
_EXAMPLE_FOLDERS = (Path(__file__).parent / "examples", Path(__file__).parents[3] / "examples")
_WEB = Path(__file__).parent / "web"
_STYLES = ("base", "frame", "choices", "sheet", "results", "tools")  # a later one overrides an earlier


def write_page(target: Path, *, overwrite: bool) -> None:
    """Builds the page, and writes it whole or not at all."""
    if target.suffix.lower() not in (".html", ".htm"):
        raise refusal("output-name", f"{target}: the page is an HTML file.", "End its name in .html.")
    claims = Claims()
    claims.protect([_WEB / "index.html"], "the page's own source")
    claims.claim_output(target)
    check_writable(target, overwrite=overwrite)
    page = _page()
    with replacing(target, overwrite=overwrite) as file:
        file.write(page.encode())


def _page() -> str:
    inline = {
        "style": _style(),
        "imports": json.dumps({"imports": _modules()}),
        "start": 'import "#main";',
    }
    declared = {"options": described(), "templates": TEMPLATES, "functions": _functions()}
    return Template((_WEB / "index.html").read_text("utf-8")).substitute(
        inline,
        policy=_security_policy(inline),
        version=version("pctdiff"),
        declared=json.dumps(declared).replace("<", "\\u003c"),
        assets="\n".join(_asset_element(name, content) for name, content in _assets().items()),
    )


def _modules() -> dict[str, str]:
    """Returns the import map. With no files beside the page, the scripts find each other by "#name"."""
    modules = {}
    for path in sorted(_WEB.rglob("*.js")):
        script = _base64(path.read_text("utf-8").encode())
        modules[f"#{path.relative_to(_WEB).with_suffix('').as_posix()}"] = (
            f"data:text/javascript;base64,{script}"
        )
    return modules


def _style() -> str:
    return "".join((_WEB / "style" / f"{name}.css").read_text("utf-8") for name in _STYLES)


def _functions() -> list[dict[str, str]]:
    """Returns each worksheet function as it is typed, with what it does."""
    described = []
    for function in FUNCTIONS.values():
        arguments = [f"[{each.name}]" if each.optional else each.name for each in function.arguments]
        described.append({"call": f"{function.name}({', '.join(arguments)})", "help": function.help})
    return described


def _security_policy(inline: Mapping[str, str]) -> str:
    """Returns a policy that allows the page's own style and scripts, and no request to the network."""
    return (
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; worker-src data:; "
        f"style-src {_hash(inline['style'])}; "
        f"script-src {_hash(inline['imports'])} {_hash(inline['start'])} 'wasm-unsafe-eval' blob: data:"
    )


def _assets() -> dict[str, bytes]:
    """Returns the files that the page carries, by name: Python, the licences, examples and templates."""
    assets = runtime.files()
    assets |= bundle.compiled(assets)
    assets["licences.json"] = json.dumps(notices.licences()).encode()
    examples = next(folder for folder in _EXAMPLE_FOLDERS if folder.is_dir())
    for name in _EXAMPLES:
        assets[name] = (examples / name).read_bytes()
    with TemporaryDirectory() as folder:
        for name in TEMPLATES:
            copy = copy_template(name, Path(folder), overwrite=False)
            assets[copy.name] = copy.read_bytes()
    return assets


def _asset_element(name: str, content: bytes) -> str:
    packed = _base64(gzip.compress(content, mtime=0))
    return f'<script type="text/plain" id="asset:{name}">{packed}</script>'


def _base64(content: bytes) -> str:
    return b64encode(content).decode()


def _hash(text: str) -> str:
    return f"'sha256-{_base64(hashlib.sha256(text.encode()).digest())}'"
