"""Regular expressions that are compiled when they are first used. A run needs few of them."""

import re
from typing import Any, AnyStr, cast


class _Pending:
    def __init__(self, text: str | bytes, flags: int) -> None:
        self._text, self._flags = text, flags

    def __getattr__(self, name: str) -> Any:
        """Called once for each method, which is then the compiled pattern's own."""
        vars(self)[name] = found = getattr(re.compile(self._text, self._flags), name)
        return found


def regex(text: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`. Call the result's methods: the functions of `re` do not take it."""
    return cast(re.Pattern[AnyStr], _Pending(text, flags))
