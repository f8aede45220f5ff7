"""Shared by the tests."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from support.commands import cli as cli
from support.commands import cli_process as cli_process

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"


def require(available, reason):
    """Skips for a user who lacks something. CI has everything, so there it fails."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def examples(full):
    """Returns how many examples a property test draws: a few in the quick set, and else `full`."""
    return full if settings.get_current_profile_name() == "full" else min(full, settings().max_examples)


def seeds(full, quick=5):
    """Returns seeds to parametrize a test with. Those after the first few are marked as slow."""
    return [pytest.param(seed, marks=() if seed < quick else pytest.mark.slow) for seed in range(full)]


def findings(path):
    """What the OOXML validator has against a workbook."""
    from openxml_audit import OpenXmlValidator

    return {error.description for error in OpenXmlValidator().validate(path).errors}
