"""Builds the .oxt file."""

import hashlib
import zipfile
from importlib import metadata
from pathlib import Path
from xml.sax.saxutils import escape

from pctdiff.addin.libreoffice.bundle import PACKAGE, bundle
from pctdiff.addin.libreoffice.identity import EXTENSION, INTERFACE, SERVICE
from pctdiff.addin.libreoffice.type_library import type_library
from pctdiff.addin.libreoffice.values import parameter_type
from pctdiff.functions.catalog import FUNCTIONS, Argument, Function
from pctdiff.run.files import replacing

_COMPONENT = "addin.libreoffice.component"
_MEDIA_TYPES = {
    "functions.rdb": "uno-typelibrary;type=RDB",
    "functions.py": "uno-component;type=Python",
    "functions.xcu": "configuration-data",
}


def build(target: Path) -> None:
    """Writes the extension, replacing any file of that name."""
    parts = _parts()
    parts["description.xml"] = _description(_version(parts)).encode()
    with replacing(target, overwrite=True) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            entry = zipfile.ZipInfo(name)  # with its fixed date, so equal contents give equal files
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def version() -> str:
    """Returns the release, then a digest of the contents: equal versions are the same extension."""
    return _version(_parts())


def _version(parts: dict[str, bytes]) -> str:
    digest = hashlib.sha256(b"".join(parts.values())).digest()
    return f"{metadata.version('pctdiff')}.{int.from_bytes(digest[:3])}"


def _parts() -> dict[str, bytes]:
    """Returns each file of the extension but its description, which needs their digest."""
    texts = {
        "META-INF/manifest.xml": _manifest(),
        "functions.py": f"from {PACKAGE}.{_COMPONENT} import g_ImplementationHelper\n",
        "functions.xcu": _configuration(),
        "LICENSE": metadata.distribution("pctdiff").read_text("licenses/LICENSE") or "MIT\n",
        **{f"pythonpath/{path}": text for path, text in sorted(bundle(f"pctdiff.{_COMPONENT}").items())},
    }
    methods = {
        name.lower(): [(argument.name, parameter_type(argument)) for argument in function.arguments]
        for name, function in FUNCTIONS.items()
    }
    parts = {name: text.encode() for name, text in texts.items()}
    return parts | {"functions.rdb": type_library(INTERFACE, methods)}


def _manifest() -> str:
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}"'
        f' manifest:media-type="application/vnd.sun.star.{kind}"/>'
        for name, kind in _MEDIA_TYPES.items()
    )
    namespace = "http://openoffice.org/2001/manifest"
    return f'<manifest:manifest xmlns:manifest="{namespace}">{entries}</manifest:manifest>'


def _description(version: str) -> str:
    return (
        '<description xmlns="http://openoffice.org/extensions/description/2006">'
        f'<identifier value="{EXTENSION}"/><version value="{version}"/>'
        '<display-name><name lang="en">pctdiff functions for Calc</name></display-name></description>'
    )


def _configuration() -> str:
    """Returns the names and help that the Function Wizard shows."""
    functions = "".join(_function(function) for function in FUNCTIONS.values())
    return (
        '<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"'
        ' oor:package="org.openoffice.Office" oor:name="CalcAddIns"><node oor:name="AddInInfo">'
        f'<node oor:name="{SERVICE}" oor:op="replace"><node oor:name="AddInFunctions">{functions}</node>'
        "</node></node></oor:component-data>"
    )


def _function(function: Function) -> str:
    parameters = "".join(
        f'<node oor:name="{argument.name}" oor:op="replace">{_labels(argument)}</node>'
        for argument in function.arguments
    )
    return (
        f'<node oor:name="{function.name.lower()}" oor:op="replace">{_labels(function)}'
        '<prop oor:name="Category"><value>Add-In</value></prop>'
        f"{_localised('CompatibilityName', function.name)}"
        f'<node oor:name="Parameters">{parameters}</node></node>'
    )


def _labels(entry: Function | Argument) -> str:
    return _localised("DisplayName", entry.name) + _localised("Description", entry.help)


def _localised(name: str, text: str) -> str:
    return f'<prop oor:name="{name}"><value xml:lang="en-US">{escape(text)}</value></prop>'
