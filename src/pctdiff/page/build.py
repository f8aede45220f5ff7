"""Puts the page together: its markup, style and scripts, and all that they need, in one file."""

import gzip
import hashlib
import json
from base64 import b64encode
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from pctdiff.errors import refusal
from pctdiff.page import bundle, notices, runtime
from pctdiff.page.bridge.options import described
from pctdiff.run.files import check_writable, replacing
from pctdiff.templates.bundled import TEMPLATES, copy_template

_EXAMPLES = ("duplicates.xlsx", "supplier-a.csv", "supplier-b.csv")
# A wheel carries the examples in the package; an editable install reads the checkout's.
_EXAMPLE_FOLDERS = (Path(__file__).parent / "examples", Path(__file__).parents[3] / "examples")
_WEB = files("pctdiff.page") / "web"


def write_page(target: Path, *, overwrite: bool) -> None:
    if target.suffix.lower() not in (".html", ".htm"):
        raise refusal("output-name", f"{target}: the page is an HTML file.", "End its name in .html.")
    check_writable(target, overwrite=overwrite)
    page = _page()
    with replacing(target, overwrite=overwrite) as file:
        file.write(page.encode())


def _page() -> str:
    scripts = {x.name: x.read_text("utf-8").encode() for x in _WEB.iterdir() if x.name.endswith(".js")}
    # With no files beside the page, modules find each other by "#name" through an import map.
    modules = {
        f"#{name.removesuffix('.js')}": f"data:text/javascript;base64,{_base64(scripts[name])}"
        for name in sorted(scripts)
    }
    inline = {
        "style": (_WEB / "page.css").read_text("utf-8"),
        "imports": json.dumps({"imports": modules}),
        "start": 'import "#main";',
    }
    policy = (
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; worker-src data:; "
        f"style-src {_hash(inline['style'])}; "
        f"script-src {_hash(inline['imports'])} {_hash(inline['start'])} 'wasm-unsafe-eval' blob: data:"
    )
    declared = {"options": described(), "templates": TEMPLATES}
    assets = "\n".join(
        f'<script type="text/plain" id="asset:{name}">{_base64(gzip.compress(content, mtime=0))}</script>'
        for name, content in _assets().items()
    )
    return Template((_WEB / "index.html").read_text("utf-8")).substitute(
        inline,
        policy=policy,
        version=version("pctdiff"),
        declared=json.dumps(declared).replace("<", "\\u003c"),
        assets=assets,
    )


def _assets() -> dict[str, bytes]:
    assets = runtime.files()
    assets |= bundle.compiled(assets)
    assets["licences.json"] = json.dumps(notices.licences()).encode()
    examples = next(folder for folder in _EXAMPLE_FOLDERS if folder.is_dir())
    assets |= {name: (examples / name).read_bytes() for name in _EXAMPLES}
    with TemporaryDirectory() as folder:
        copies = [copy_template(name, Path(folder), overwrite=False) for name in TEMPLATES]
        return assets | {copy.name: copy.read_bytes() for copy in copies}


def _base64(content: bytes) -> str:
    return b64encode(content).decode()


def _hash(text: str) -> str:
    return f"'sha256-{_base64(hashlib.sha256(text.encode()).digest())}'"
