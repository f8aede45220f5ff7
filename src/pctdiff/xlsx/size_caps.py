"""Sizes past which a file is refused, and the refusals of a file that cannot be read."""

from pctdiff.errors import WorkbookError, refusal

MB = 1 << 20

# Each of these is far above what spreadsheet programs write.
PARTS = 50_000
UNPACKED_BYTES = 8192 * MB
RATIO = 250  # unpacked to packed, for a part larger than RATIO_FLOOR
RATIO_FLOOR = 16 * MB
TREE_BYTES = 96 * MB  # a part that is read whole: styles, or a sheet without its rows
SHARED_STRING_BYTES = 1024 * MB
RECORD_BYTES = 16 * MB  # one row or one shared string, as XML
STRING_LENGTH = 1_000_000
NESTING = 64

# Excel's own limits.
ROWS = 1_048_576
COLUMNS = 16_384
CELL_LENGTH = 32_767
FORMULA_LENGTH = 8_192
FORMAT_LENGTH = 254  # of a number format's code
NUMBER_FORMATS = 200  # besides the built-in ones. Excel takes up to 250, in some languages.
CELL_FORMATS = 65_430  # also of fills, and about as many fonts
ROW_HEIGHT = 409  # points


def exceeded(what: str) -> WorkbookError:
    way_out = "If this is a real workbook, copy the data into a new one."
    return refusal("too-large", f"{what}, which is past pctdiff's limit.", way_out)


def damaged(what: str) -> WorkbookError:
    way_out = "Get a fresh copy, or open it and save it again."
    return refusal("damaged", f"the workbook is damaged ({what}).", way_out)


def empty() -> WorkbookError:
    return refusal("empty", "the file is empty.", "Get a fresh copy; a download may not have finished.")
