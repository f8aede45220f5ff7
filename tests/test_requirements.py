"""The compiled dependencies are asked for only where they have a wheel."""

import tomllib

import pytest
from packaging.requirements import Requirement

from support import ROOT

OPTIONAL = {"isal", "orjson"}


def wanted(system, machine, python):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    place = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    requirements = map(Requirement, project["dependencies"])
    return {
        x.name: x.specifier
        for x in requirements
        if x.name in OPTIONAL and (not x.marker or x.marker.evaluate(place))
    }


@pytest.mark.parametrize(
    ("system", "machine", "python", "left_out"),
    [
        ("linux", "x86_64", "3.11", set()),
        ("linux", "aarch64", "3.14", set()),
        ("linux", "x86_64", "3.15", {"orjson"}),
        ("linux", "ppc64le", "3.12", {"isal", "orjson"}),
        ("darwin", "arm64", "3.15", set()),
        ("win32", "AMD64", "3.11", {"isal"}),  # a 32-bit Python says AMD64 too
        ("win32", "ARM64", "3.14", {"isal"}),
        ("win32", "ARM64", "3.15", {"isal"}),
        ("win32", "AMD64", "3.16", OPTIONAL),
        ("linux", "x86_64", "3.16", OPTIONAL),
    ],
)
def test_what_each_platform_does_without(system, machine, python, left_out):
    assert OPTIONAL - wanted(system, machine, python).keys() == left_out


def test_windows_gets_an_orjson_that_has_a_32_bit_wheel():
    assert list(wanted("win32", "AMD64", "3.15")["orjson"].filter(["3.12.0", "3.13.0"])) == ["3.12.0"]
