import importlib
import pkgutil
import re

import pytest

import pctdiff
from pctdiff import patterns


def test_a_pattern_is_compiled_only_when_used():
    broken = patterns.regex("(")
    with pytest.raises(re.error):
        broken.match("")
    assert patterns.regex(rb"a(\d)", re.IGNORECASE).findall(b"A1 a2") == [b"1", b"2"]


def test_every_pattern_compiles():
    names = (x.name for x in pkgutil.walk_packages(pctdiff.__path__, "pctdiff."))
    modules = [importlib.import_module(name) for name in names if not name.startswith("pctdiff.addin")]
    found = [x for module in modules for x in vars(module).values() if isinstance(x, patterns._Pending)]
    assert len(found) > 50
    assert all(x.pattern for x in found)
