"""What was added to a sample, and how much of it must be found, stand in the spiked sample's own row."""

from dataclasses import replace
from typing import Any

from pctdiff.options.settings import Settings
from pctdiff.output.ownership.roles import times
from pctdiff.regions.resolved import multiple
from pctdiff.regions.top_rows import TopRows


def with_spiked_side(settings: Settings, pairs: TopRows, label: str) -> Settings:
    """Returns settings that name the second side's columns, where the sheet of pairs has one for each side.

    `label` is what that side is called in the headers.
    """
    if not settings.added:
        return settings
    changes: dict[str, Any] = {}
    for option, spec in {"added": settings.added, **settings.given_limits}.items():
        factor, name = multiple(str(spec))
        if pairs.has_header(f"{name} ({label})", 1):
            changes[option] = times(factor, f"{name} ({label})")
    return replace(settings, **changes)
