"""Compare two numbers correctly. Only the names in ``__all__`` are public."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from pctdiff.core import (
    Comparison,
    UndefinedError,
    abs_diff,
    compare,
    pct_change,
    pct_diff,
    pct_error,
    pct_recovery,
    pct_within,
    rel_diff,
)
from pctdiff.errors import Message, WorkbookError

__all__ = [
    "Change",
    "CheckCounts",
    "Comparison",
    "DiffReport",
    "EmbedReport",
    "FileReport",
    "Finding",
    "InspectReport",
    "MatchReport",
    "Message",
    "Report",
    "RowCounts",
    "SheetReport",
    "UndefinedError",
    "WorkbookError",
    "abs_diff",
    "annotate",
    "compare",
    "diff",
    "embed",
    "inspect",
    "match",
    "pct_change",
    "pct_diff",
    "pct_error",
    "pct_recovery",
    "pct_within",
    "refresh",
    "rel_diff",
]

if TYPE_CHECKING:
    from pctdiff.api import annotate, diff, embed, inspect, match, refresh
    from pctdiff.diff_report import Change, DiffReport
    from pctdiff.report import (
        CheckCounts,
        EmbedReport,
        FileReport,
        Finding,
        InspectReport,
        MatchReport,
        Report,
        RowCounts,
        SheetReport,
    )
else:

    def __getattr__(name: str) -> object:
        """Batch mode loads on first use, so that the arithmetic stays quick to import."""
        if name not in __all__:
            raise AttributeError(f"module 'pctdiff' has no attribute {name!r}")
        if name in ("Change", "DiffReport"):
            return getattr(_import_module("pctdiff.diff_report"), name)
        return getattr(_import_module("pctdiff.api" if name.islower() else "pctdiff.report"), name)
