"""One link in the chain from a cell to the core, as `pctdiff addin status` reports it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    """A link works or not. It has what was seen of it, and how to mend it."""

    name: str
    ok: bool
    detail: str
    mend: str = ""
