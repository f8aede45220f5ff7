"""Says what an input cell accepts when it is typed into."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet


@dataclass(frozen=True)
class Accepts:
    """A data validation, with its two bounds or its list."""

    kind: Literal["decimal", "list", "textLength"]
    first: str
    second: str | None
    message: str
    # Otherwise the spreadsheet only asks whether the entry is meant.
    strict: bool = True
    prompt: str | None = None

    def apply(self, sheet: Worksheet, cells: str) -> None:
        validation = DataValidation(
            type=self.kind,
            formula1=self.first,
            formula2=self.second,
            allow_blank=True,
            showErrorMessage=True,
            errorStyle="stop" if self.strict else "warning",
            errorTitle="Check this entry",
            error=self.message,
            showInputMessage=bool(self.prompt),
            prompt=self.prompt,
        )
        validation.add(cells)
        sheet.add_data_validation(validation)


def one_of(choices: Collection[str]) -> Accepts:
    return Accepts("list", f'"{",".join(choices)}"', None, f"Choose one of: {', '.join(choices)}.")


ANY_NUMBER = Accepts("decimal", "-1E+300", "1E+300", "Type a number, without its unit.")
NOT_NEGATIVE = Accepts("decimal", "0", "1E+300", "Type a number that is zero or more, without its unit.")
# Typed with its sign, 20% would arrive as 0.2.
PERCENT_LIMIT = replace(NOT_NEGATIVE, prompt="For 20%, type 20 without the % sign.")
SHORT_TEXT = Accepts("textLength", "0", "40", "More than 40 characters will be hard to read here.", False)
