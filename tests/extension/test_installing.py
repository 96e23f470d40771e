"""Building the extension, and installing it from a checkout and from a wheel."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from calc_agent.cli.install_command import install
from calc_agent.cli.installation import office_environment, program
from calc_agent.cli.packaging import pack
from calc_agent.model.errors import Refusal
from rig.checkout import ROOT, copy_checkout
from rig.sales import sales


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "checkout")


@pytest.fixture
def registered(tmp_path, monkeypatch):
    """Points LibreOffice at folders of this test, and lists the extension's registered parts there."""
    monkeypatch.setenv("UserInstallation", (tmp_path / "profile").as_uri())
    monkeypatch.setenv("UNO_SHARED_PACKAGES", (tmp_path / "everyone").as_uri())

    def listing():
        text = run(program("unopkg"), "list", *["--shared"] * (os.geteuid() == 0), env=office_environment())
        return re.findall(r"Identifier: (\S+)", text), set(re.findall(r"is registered: (\w+)", text))

    return listing


def test_a_python_without_packages_builds_the_same_bytes_anywhere(checkout, tmp_path):
    run(sys.executable, "-S", "-I", checkout / "build.py", umask=0o077)
    assert (checkout / "dist/calc-agent.oxt").read_bytes() == pack(tmp_path / "here.oxt").read_bytes()


def test_the_extension_holds_every_file_that_it_names(tmp_path):
    with zipfile.ZipFile(pack(tmp_path / "a.oxt")) as oxt:
        texts = "".join(oxt.read(name).decode() for name in ("description.xml", "META-INF/manifest.xml"))
        named = set(re.findall(r'(?:href|full-path)="([^"]+)"', texts))
        assert "oxt/components.py" in named
        assert named <= set(oxt.namelist())


def checksums(extension):
    return {member.filename: member.CRC for member in zipfile.ZipFile(extension).infolist()}


def test_installing_twice_leaves_one_working_extension(registered):
    assert "Tools > Calc Agent" in install()
    install()
    assert registered() == (["org.calcagent"], {"yes"})


def test_a_wheel_installs_the_extension_and_reads_a_workbook_away_from_the_checkout(checkout, registered, tmp_path):
    uv = (sys.executable, ROOT / "build.py", "uv", "--quiet")
    run(*uv, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, checkout)
    shutil.rmtree(checkout)
    site = tmp_path / "site"
    run(*uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site, *tmp_path.glob("*.whl"))
    away = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}

    run(site / "bin/calc-agent", "install", **away)
    assert registered() == (["org.calcagent"], {"yes"})
    script = "from calc_agent.cli.packaging import *; print(SOURCES); pack(Path('wheel.oxt'))"
    assert run(sys.executable, "-c", script, **away).startswith(str(site))
    assert checksums(tmp_path / "wheel.oxt") == checksums(pack(tmp_path / "here.oxt"))

    call = '{"name": "write", "arguments": {"range": "I1", "values": [["=COUNTA(A:A)*11"]]}}'
    assert "561" in run(site / "bin/calc-agent", "call", sales(50).save(tmp_path / "a.ods"), input=call, **away)


def test_a_failing_installer_is_quoted(tmp_path, monkeypatch):
    (tmp_path / "unopkg").write_text("#!/bin/sh\necho 'ERROR: no space left' >&2; exit 1")
    (tmp_path / "unopkg").chmod(0o755)
    monkeypatch.setenv("CALC_AGENT_OFFICE", str(tmp_path))
    with pytest.raises(Refusal, match=r"(?s)not installed.*no space left"):
        install()
