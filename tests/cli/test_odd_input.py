"""What a newcomer may honestly do to the command line, and what may befall it."""

import asyncio
import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from mcp import Client, StdioServerParameters

from rig.office import properties
from rig.processes import processes_with
from rig.sales import sales

RUNS = int(os.environ.get("CALC_AGENT_FAULT_RUNS", 1))
EDIT = json.dumps({"name": "write", "arguments": {"range": "J1", "values": [[7]]}}) + "\n"
_SMALL_DISK = """
mount -t tmpfs -o size=$SIZE none "$DISK" && cp "$OLD" "$DISK/$NAME" || exit 9
"$@" --output "$DISK/$NAME"; status=$?; cp -a "$DISK" "$DISK-after"; exit $status
"""


@pytest.fixture
def books(tmp_path):
    (tmp_path / "my books").mkdir()
    return tmp_path / "my books"


@pytest.fixture
def start(program, environment):
    """`call`, once it has made the edit and waits for more."""
    started = []

    def start(book, output):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([program, "call", book, "--output", output], env=environment, text=True, **pipes)
        started.append(process)
        process.stdin.write(EDIT)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["ok"]
        return process

    yield start
    for process in started:
        process.kill()


def test_files_and_names_that_cannot_be_used_are_refused_with_the_cause(run, book, books):
    small = sales(5).save(books / "sales.ods")
    book.document.storeToURL((books / "locked.ods").as_uri(), properties(FilterName="calc8", Password="secret"))
    (books / "export.xls").write_text("Id,Note\n007,=1+1\n")
    shutil.copy(small, books / "final.ods").chmod(0o444)
    for arguments, cause in (
        ([books / "locked.ods"], "password"),
        ([books / "export.xls"], ".csv"),
        ([small, "--output", books / "final.ods"], "read-only"),
        ([small, "--sheets", "Sales", "--sheets", "Slaes"], "no sheet 'Slaes'"),
    ):
        ran = run("call", *arguments)
        assert (ran.returncode, cause in ran.stderr, "Traceback" in ran.stderr) == (1, True, False), ran.stderr


@pytest.mark.parametrize(("suffix", "kind"), [("xls", "MS Excel 97"), ("fods", "OpenDocument Spreadsheet Flat XML")])
def test_a_read_only_book_is_saved_through_a_link_with_its_unchosen_sheets(run, book, books, read_back, suffix, kind):
    book.given("Payroll!A1", [["kept"]])
    source, link, target = (books / f"{name}.{suffix}" for name in ("source", "link", "target"))
    book.document.storeToURL(source.as_uri(), properties(FilterName=kind))
    source.chmod(0o444)
    target.touch(0o640)
    link.symlink_to(target)
    odd = '{"name": "read", "arguments": {"range": "\\ud83d"}}\n'
    ran = run("call", source, "--sheets", "sheet1", "--output", link, input=odd + EDIT)
    assert (ran.returncode, link.is_symlink(), target.stat().st_mode & 0o777) == (0, True, 0o640), ran.stderr
    assert "half of a character" in ran.stdout
    saved = read_back(target)
    assert (saved.values("J1"), saved.values("Payroll!A1")) == ([[7]], [["kept"]]), ran.stdout


def test_closed_streams_are_no_error(program, environment, books):
    small = sales(5).save(books / "sales.ods")
    ran = subprocess.run(["sh", "-c", '"$@" <&- >&-', "sh", program, "call", small], env=environment, stderr=-1)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_review_only_in_the_panel_holds_for_ask(run, books, endpoint, tmp_path):
    folder = tmp_path / "configuration/libreoffice/4/user/calc-agent"
    folder.mkdir(parents=True)
    (folder / "settings.json").write_text('{"version": 1, "settings": {"review": true, "preset": "full"}}')
    small = sales(5).save(books / "sales.ods")
    ran = run("ask", small, "Write a one", "--output", small, **endpoint.environment)
    assert (ran.returncode, "Review only" in ran.stderr, endpoint.requests) == (1, True, [])


def test_an_output_that_someone_else_saved_meanwhile_is_not_replaced(start, books):
    small = sales(5).save(books / "sales.ods")
    process = start(small, small)
    theirs = sales(6).save(small).read_bytes()
    assert "another program" in process.communicate()[1]
    assert (process.returncode, small.read_bytes()) == (1, theirs)


def test_ctrl_c_ends_a_command_that_waits_for_input(start, books):
    small = sales(5).save(books / "sales.ods")
    process = start(small, books / "out.ods")
    process.send_signal(signal.SIGINT)
    assert (process.wait(20), process.stderr.read(), list(books.iterdir())) == (1, "calc-agent: Stopped.\n", [small])


def test_mcp_says_so_when_its_office_has_ended(program, environment, books, tmp_path):
    small = sales(5).save(books / "sales.ods")
    server = StdioServerParameters(
        command=program, args=["mcp", str(small)], env=environment | {"TMPDIR": str(tmp_path)}
    )

    async def talk():
        async with Client(server) as client:
            (office,) = (number for number, line in processes_with(tmp_path).items() if "soffice.bin" in line)
            os.kill(office, signal.SIGKILL)
            return await client.call_tool("inspect", {})

    result = asyncio.run(talk())
    assert result.is_error and "LibreOffice ended" in result.content[0].text


@pytest.mark.parametrize("seed", range(RUNS))
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_an_output_is_the_old_file_or_the_whole_new_one_after_a_signal(start, books, read_back, how, seed):
    path = sales(5_000).save(books / "sales.ods")
    old, process = path.read_bytes(), start(path, path)
    process.stdin.close()
    while process.poll() is None and len(list(books.iterdir())) == 1:
        time.sleep(0.002)
    time.sleep(random.Random(seed).uniform(0, 0.3) if seed else 0)
    process.send_signal(how)
    assert "Traceback" not in process.stderr.read()
    assert path.read_bytes() == old or read_back(path).values("J1") == [[7]]
    assert how == signal.SIGKILL or list(books.iterdir()) == [path]


@pytest.mark.parametrize("seed", range(RUNS))
def test_a_full_disk_leaves_the_old_output_and_says_so(program, environment, books, tmp_path, seed):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("This system gives no private mounts")
    chance, source, old = random.Random(seed), sales(2_000).save(tmp_path / "sales.ods"), tmp_path / "old"
    old.write_bytes(b"the old file")
    name = f"out.{['xlsx', 'ods', 'fods', 'xls', 'csv'][seed % 5]}"
    disk = {"SIZE": f"{chance.randrange(4, 48, 4)}k", "DISK": str(books), "OLD": str(old), "NAME": name}
    command = ["unshare", "-rm", "sh", "-c", _SMALL_DISK, "sh", program, "call", source]
    ran = subprocess.run(command, input=EDIT, capture_output=True, text=True, env=environment | disk)
    after = {path.name: path.read_bytes()[:40] for path in (tmp_path / "my books-after").iterdir()}
    assert (ran.returncode, "disk full" in ran.stderr, after.pop(name)) == (1, True, b"the old file"), ran.stderr
    assert not after or "LibreOffice ended" in ran.stderr
