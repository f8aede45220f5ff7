"""install, status and uninstall, against the real unopkg."""

import os
import re
import sys
import zipfile

import pytest

from pctdiff import WorkbookError
from pctdiff.addin import libreoffice
from pctdiff.addin.libreoffice import office
from support.calc_user import scratch_user


@pytest.fixture
def user():
    with scratch_user() as user:
        yield user


def altered(user, part, pattern, replacement):
    """An extension that differs from ours in one place."""
    ours, other = user.home / "ours.oxt", user.home / "other.oxt"
    libreoffice.build(ours)
    with zipfile.ZipFile(ours) as source, zipfile.ZipFile(other, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, re.sub(pattern, replacement, content) if name.endswith(part) else content)
    return other


def broken(status):
    assert status.returncode == 1
    return status.stdout[status.stdout.index("BROKEN") :]


@pytest.mark.engine
def test_install_status_uninstall(user):
    assert "pctdiff addin install --app libreoffice" in broken(user.addin("status"))
    assert "Installed" in user.addin("install").stdout
    status = user.addin("status")
    assert status.returncode == 0
    assert "PCTDIFF(90;110) gave 20" in status.stdout
    assert "Removed" in user.addin("uninstall").stdout
    assert "not installed" in broken(user.addin("status"))
    again = user.addin("uninstall")
    assert (again.returncode, again.stdout) == (0, "The extension is not installed for this user.\n")


@pytest.mark.engine
def test_another_release_is_reported_and_replaced(user):
    user.unopkg("add", altered(user, "description.xml", rb'version value="[^"]+', b'version value="99.0'))
    assert "version 99.0" in broken(user.addin("status"))
    assert user.addin("install").returncode == 0
    assert user.addin("status").returncode == 0


@pytest.mark.engine
def test_a_disabled_extension_is_reported(user):
    user.addin("install")
    with user.calc() as ask:
        ask("disable", extension="pctdiff.calc")
    assert "Enable it" in broken(user.addin("status"))


@pytest.mark.engine
def test_status_makes_a_real_call(user):
    user.unopkg("add", altered(user, "core.py", rb"200\.0", b"100.0"))
    assert "gave 10" in broken(user.addin("status"))


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in programs are shell scripts")
@pytest.mark.parametrize(
    ("said", "way_out"),
    [
        ("loading component library libpythonloaderlo.so failed", "python3-uno"),
        ("unopkg cannot be started. The lock file indicates it is already running.", "Close LibreOffice"),
    ],
)
@pytest.mark.engine  # what it starts has the names of LibreOffice's programs
def test_a_failure_of_unopkg_is_a_refusal_with_a_way_out(tmp_path, monkeypatch, said, way_out):
    for name in ("soffice", "unopkg"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{said}' >&2\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(WorkbookError, match=f"could not install.*{way_out}.*{said}"):
        libreoffice.install()
    assert [link.ok for link in libreoffice.status()] == [True, False]


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root is refused")
@pytest.mark.engine
def test_root_is_told_to_run_it_as_the_user(user):
    user.environment["PATH"] = os.defpath
    refused = user.addin("install")
    assert refused.returncode == 2
    assert "without sudo" in refused.stderr


def test_without_libreoffice(monkeypatch):
    monkeypatch.setattr(office, "_folders", lambda: iter(()))
    with pytest.raises(WorkbookError, match=r"LibreOffice was not found.*Tools > Extensions"):
        libreoffice.install()
    assert [(link.ok, link.detail) for link in libreoffice.status()] == [(False, "not found")]


def test_a_mac_application_in_the_home_folder_is_found(tmp_path, monkeypatch):
    folder = tmp_path / "Applications/LibreOffice.app/Contents/MacOS"
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(office.Path, "home", lambda: tmp_path)
    assert folder in list(office._folders())
