"""Setting up the engine with the real uv. The locks here are small; a window test uses the real one."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from calc_agent.model.errors import Refusal
from calc_agent.office import environment
from calc_agent.office.uv import LOCKS, fetch_uv, wheel_link
from rig.processes import processes_with
from rig.window import until

WHEELS = [
    "macosx_10_12_x86_64",
    "macosx_11_0_arm64",
    "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "manylinux2014_x86_64.manylinux_2_17_x86_64",
    "musllinux_1_1_x86_64",
    "win32",
    "win_amd64",
    "win_arm64",
]
VERSION = re.findall(r"uv==(\S+)", (LOCKS / "uv.txt").read_text())[0]
PAGE = "".join(f'<a href="uv-{v}-py3-none-{tag}.whl#sha256=0">' for v in ("0.1.0", VERSION) for tag in WHEELS)


def pinned(name):
    return re.search(rf"^{name}==.*\n( +--hash.*\n)+", (LOCKS / "engine.txt").read_text(), re.MULTILINE)[0]


def set_up():
    """The Python, and whether it had to be made."""
    heard = []
    return environment.engine_python(lambda text, share: heard.append(share)), bool(heard)


def has(python, module):
    return subprocess.run([python, "-I", "-c", f"import {module}"], capture_output=True).returncode == 0


@pytest.fixture
def lock(tmp_path, monkeypatch):
    """An empty data folder but for uv, and a lock of one package."""
    uv = fetch_uv(environment.data_folder(), lambda share: None)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "Zoë's data"))
    monkeypatch.delenv("CALC_AGENT_PYTHON", raising=False)
    environment.data_folder().mkdir(parents=True)
    (environment.data_folder() / uv.name).symlink_to(uv)
    monkeypatch.setattr(environment, "_LOCK", tmp_path / "lock.txt")
    (tmp_path / "lock.txt").write_text(pinned("mdurl"))
    return tmp_path / "lock.txt"


def test_an_environment_is_made_once_and_again_when_the_lock_changes(lock):
    first, made = set_up()
    assert made and has(first, "mdurl") and not has(first, "idna")
    assert set_up() == (first, False)

    lock.write_text(pinned("idna"))
    second, made = set_up()
    assert made and has(second, "idna") and not has(second, "mdurl")
    assert has(first, "mdurl"), "An office with the older extension may be using it."

    os.utime(Path(first).parents[1], (0, 0))
    assert set_up() == (second, False)
    assert not Path(first).exists()


@pytest.mark.parametrize("harm", ["cut short", "Python removed", "Python upgraded"])
def test_an_unusable_environment_is_not_taken_for_finished(lock, harm):
    first = Path(set_up()[0])
    mark = first.parents[1] / "finished"
    {"cut short": mark.unlink, "Python removed": first.unlink, "Python upgraded": partial(mark.write_text, "(3, 9)")}[
        harm
    ]()
    second, made = set_up()
    assert made and second != str(first) and has(second, "mdurl")


def test_two_offices_may_set_up_at_once(lock):
    with ThreadPoolExecutor() as pool:
        attempts = [pool.submit(set_up) for _ in range(2)]
    assert all(has(attempt.result()[0], "mdurl") for attempt in attempts)


def test_a_package_with_another_checksum_is_refused_and_leaves_nothing(lock):
    lock.write_text(re.sub(r"sha256:\w+", "sha256:" + "0" * 64, pinned("mdurl")))
    with pytest.raises(Refusal, match=r"(?si)could not be set up.*hash mismatch.*mdurl"):
        set_up()
    assert list(environment.data_folder().glob("engine-*")) == []


def test_the_installer_ends_with_the_office(lock, tmp_path):
    script = f"from calc_agent.office import environment as e; e._LOCK = e.Path({str(lock)!r}); e.engine_python(print)"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        index = {"UV_DEFAULT_INDEX": f"http://127.0.0.1:{silent.getsockname()[1]}", "UV_HTTP_TIMEOUT": "600"}
        office = subprocess.Popen([sys.executable, "-c", script], env={**os.environ, **index})
        with silent.accept()[0]:
            office.kill()
            office.wait()
            until(lambda: not processes_with(environment.data_folder()), lambda: processes_with(tmp_path))


def test_a_uv_with_another_checksum_is_never_unpacked(tmp_path, monkeypatch):
    (tmp_path / "uv").mkdir()
    (tmp_path / "uv" / "index.html").write_text(PAGE)
    for tag in WHEELS:
        shutil.copy(__file__, tmp_path / "uv" / f"uv-{VERSION}-py3-none-{tag}.whl")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as index:
        threading.Thread(target=index.serve_forever, args=[0.02]).start()
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://127.0.0.1:{index.server_port}")
        try:
            with pytest.raises(Refusal, match="checksum"):
                fetch_uv(tmp_path / "data", lambda share: None)
        finally:
            index.shutdown()
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("system", "processor", "tag"),
    [
        ("linux", "x86_64", "musllinux_1_1_x86_64"),
        ("linux", "aarch64", WHEELS[2]),
        ("darwin", "x86_64", "macosx_10_12_x86_64"),
        ("darwin", "arm64", "macosx_11_0_arm64"),
        ("win32", "AMD64", "win_amd64"),
        ("win32", "ARM64", "win_arm64"),
    ],
)
def test_each_system_gets_its_wheel(system, processor, tag):
    assert wheel_link(PAGE, VERSION, system, processor) == f"uv-{VERSION}-py3-none-{tag}.whl"


def test_another_processor_is_named():
    with pytest.raises(Refusal, match="linux with i686"):
        wheel_link(PAGE, VERSION, "linux", "i686")
