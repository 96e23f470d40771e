"""The command line's private office: failing to start, and leaving nothing behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from calc_agent.cli.headless import headless_office
from calc_agent.model.errors import Refusal
from calc_agent.model.requests import Load
from rig.processes import processes_with
from rig.sales import HEADER, sales
from rig.window import until

HOLD_AN_OFFICE = """
import time
from calc_agent.cli.headless import headless_office
with headless_office():
    print("up", flush=True)
    while True:
        time.sleep(0.1)
"""


@pytest.fixture
def office_script(tmp_path, monkeypatch):
    def write(text):
        (tmp_path / "soffice").write_text(f"#!/bin/sh\n{text}")
        (tmp_path / "soffice").chmod(0o755)

    monkeypatch.setenv("CALC_AGENT_OFFICE", str(tmp_path))
    monkeypatch.delenv("CALC_AGENT_DEBUG", raising=False)
    return write


def test_a_missing_office_is_named(office_script):
    with pytest.raises(Refusal, match="LibreOffice was not found"), headless_office():
        pass


def test_an_office_without_python_names_the_package(office_script, tmp_path):
    office_script("")
    (tmp_path / "soffice.bin").touch()
    (tmp_path / "libsclo.so").touch()
    with pytest.raises(Refusal, match="install python3-uno"), headless_office():
        pass


def test_an_office_that_cannot_start_is_quoted(office_script):
    office_script("echo 'libxml2.so.2: cannot open shared object file' >&2; exit 127")
    with pytest.raises(Refusal, match=r"(?s)ended at once.*libxml2"), headless_office():
        pass


def test_an_office_that_hangs_is_given_up_and_ended_with_its_children(office_script, tmp_path):
    office_script("sleep 600 & wait")
    with pytest.raises(Refusal, match=r"did not answer within 0\.3 seconds"), headless_office(patience=0.3):
        pass
    until(lambda: not processes_with(f"CALC_AGENT_OFFICE={tmp_path}"))


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_the_office_goes_when_the_command_is_interrupted_or_killed(tmp_path, end):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": {**os.environ, "TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, "-c", HOLD_AN_OFFICE], stderr=subprocess.DEVNULL, **options) as command:
        assert command.stdout.readline() == b"up\n"
        (office,) = (number for number, line in processes_with(tmp_path).items() if "soffice.bin" in line)
        sockets = {os.readlink(link) for link in Path(f"/proc/{office}/fd").iterdir()}  # noqa: PTH115
        rows = [line.split() for line in Path("/proc/net/unix").read_text().splitlines()]
        (socket_file,) = {row[-1] for row in rows if f"socket:[{row[6]}]" in sockets and "OSL_PIPE" in row[-1]}
        command.send_signal(end)
        command.wait()
    until(lambda: not processes_with(tmp_path))
    assert not Path(socket_file).exists()
    assert end == signal.SIGKILL or list(tmp_path.iterdir()) == []


def test_a_workbook_that_is_open_elsewhere_is_read_with_another_python_first_on_the_path(office, tmp_path, monkeypatch):
    decoy = tmp_path / "lib" / Path("/usr/bin/python3").resolve().name
    (decoy / "lib-dynload").mkdir(parents=True)
    (decoy / "os.py").touch()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "python3").touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    file = sales(20).save(tmp_path / "sales.ods")
    document = office.open(file.as_uri())
    with headless_office() as second:
        assert second.request(Load(str(file))).result(60)
    document.close(True)


def test_the_sample_is_untidy_and_opens_as_it_was_made(office, tmp_path):
    sample = sales(1000)
    document = office.open(sample.save(tmp_path / "sales.ods").as_uri())
    header, *rows = document.Sheets.Sales.getCellRangeByName("A1:G1001").DataArray
    document.close(True)
    assert list(header) == HEADER
    assert [row[2:] for row in rows] == [tuple(value or "" for value in row[2:]) for row in sample.rows]
    assert len(set(rows)) == len(sample.clean) < 1000
    assert len({row[2] for row in rows}) > 15
    north = [str(row[6]).strip("$").replace(",", "") for row in set(rows) if row[2].strip().title() == "North"]
    assert sum(map(float, filter(None, north))) == pytest.approx(sample.revenue_by_region["North"])
