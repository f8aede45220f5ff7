"""Tells what kind of file an input is. Its name decides, unless exports are known to misuse that name."""

import re
from enum import Enum
from pathlib import PurePath
from typing import BinaryIO

from pctdiff.errors import refusal
from pctdiff.sources import encodings
from pctdiff.xlsx.archive import ZipReader
from pctdiff.xlsx.package import COMPOUND_SIGNATURE, SAVE_AS

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm")
CONVERTED_SUFFIXES = (".xls", ".xlsb", ".ods")

_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
_SAMPLE_BYTES = 4096
_BARE_RECORDS = re.compile(rb"\x09[\x00\x02\x04\x08][\x04-\x14]\x00")  # an .xls without its container
_MARKUP = re.compile(rb"<(?:\?xml|!doctype|html|head|meta|style|table|workbook)\b|^mime-version:", re.I)


class Kind(Enum):
    """Names a format by its usual suffix."""

    WORKBOOK = ".xlsx"  # also whatever is not recognised: opening it as a package says what is wrong
    TEXT = ".csv"
    XLS = ".xls"
    XLSB = ".xlsb"
    ODS = ".ods"

    @property
    def is_converted(self) -> bool:
        """Returns whether only the values of such a file are read, into a new workbook."""
        return self.value in CONVERTED_SUFFIXES


def suffix_of(name: str | None) -> str:
    """Returns the suffix of a file's name in lower case, or "" if it has none."""
    return PurePath(name or "").suffix.lower()


def kind_of(file: BinaryIO, name: str | None) -> Kind:
    """Returns the file's kind. If that takes a look at its content, the file is left at its start."""
    suffix = suffix_of(name)
    if suffix in WORKBOOK_SUFFIXES:
        return Kind.WORKBOOK
    if suffix in _TEXT_SUFFIXES:
        return Kind.TEXT
    file.seek(0)
    kind = _by_content(file, suffix)
    file.seek(0)
    return kind


def _by_content(file: BinaryIO, suffix: str) -> Kind:
    start = file.read(_SAMPLE_BYTES)
    if start.startswith(COMPOUND_SIGNATURE) or _BARE_RECORDS.match(start):
        return Kind.XLS
    if start.startswith(b"PK\3\4"):
        return _by_parts(file)
    if not suffix:
        return Kind.TEXT
    if suffix != ".xls":
        return Kind.WORKBOOK
    if _MARKUP.search(start.replace(b"\0", b"")):  # without the zero bytes of UTF-16
        raise refusal("other-format", "it is a web page or XML, though it is named .xls.", SAVE_AS)
    return Kind.TEXT if encodings.guess(start) else Kind.WORKBOOK


def _by_parts(file: BinaryIO) -> Kind:
    """Returns the kind of a ZIP file, from the names of its parts."""
    parts = {member.filename.lower() for member in ZipReader(file).members}
    if "xl/workbook.bin" in parts:
        return Kind.XLSB
    if "mimetype" in parts and "[content_types].xml" not in parts:
        return Kind.ODS
    return Kind.WORKBOOK
