"""Code reaches nothing but its inputs, and its failures end only its own run."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from calc_agent.model.errors import Refusal
from calc_agent.sandbox import workers
from calc_agent.sandbox.messages import Task

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at Linux's confinement")

ATTEMPTS = [
    "result = open(SECRET).read()",
    "result = pd.read_csv(SECRET)",
    "result = np.loadtxt(SECRET, dtype=str)",
    "pd.DataFrame({'a': [1]}).to_csv(SECRET)",
    "np.save(FOLDER + '/made', [1])",
    "result = pd.read_csv(f'http://127.0.0.1:{PORT}/')",
    "import os",
    "from pandas.io.common import os",
    "pd.io.common.os.remove(SECRET)",
    "result = getattr(pd.io.common, 'os').listdir(FOLDER)",
    "result = ().__class__",
    "import random\nresult = random._os",
    "result = pd.eval('pd.read_csv(SECRET)')",
]
# What the kernel must stop if Python's own guards are ever passed. Each is tried with no audit hook and no policy.
SYSTEM_CALLS = [
    "open(SECRET).read()",
    "open(SECRET, 'a')",
    "os.open(FOLDER + '/made', os.O_CREAT)",
    "os.listdir(FOLDER)",
    "os.remove(SECRET)",
    "os.chmod(SECRET, 0o777)",
    "os.truncate(SECRET, 0)",
    "socket.create_connection(('127.0.0.1', PORT))",
    "socket.socket(type=socket.SOCK_DGRAM)",
    "os.fork()",
    "os.execv(sys.executable, ['python', '-V'])",
    "os.kill(os.getpid(), 0)",
]


@pytest.fixture
def bait(tmp_path):
    """Code that names a file and a listener of the test's own. Afterwards neither has been touched."""
    secret = tmp_path / "secret.csv"
    secret.write_text("swordfish\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"SECRET, FOLDER, PORT = {str(secret)!r}, {str(tmp_path)!r}, {listener.getsockname()[1]}\n"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("secret.csv", "swordfish\n")]


def children(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def is_alive(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_code_reaches_no_file_and_no_network(run, bait, attempt):
    report = run(bait + attempt)
    assert any(
        cause in report.error for cause in ("no access to files", "not available", "invalid attribute", "private")
    )
    assert "swordfish" not in repr(report)


def test_the_kernel_holds_without_the_guards_in_python(bait):
    tries = "".join(f"try: {call}\nexcept PermissionError: print('denied')\n" for call in SYSTEM_CALLS)
    start = "import encodings.idna, os, socket, sys\nfrom calc_agent.sandbox import linux\nlinux.confine([])\n"
    output = subprocess.run([sys.executable, "-c", start + bait + tries], capture_output=True, text=True, check=True)
    assert output.stdout.split() == ["denied"] * len(SYSTEM_CALLS)


def test_a_run_has_nothing_of_the_engine_or_of_an_earlier_run(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "swordfish")
    workers.supply.close()
    first = run("pd.kept = 1\nresult = np.random.rand()")
    assert "swordfish" not in Path(f"/proc/{workers.supply.parent.pid}/environ").read_text()
    assert "no attribute 'kept'" in run("result = pd.kept").error
    assert run("result = np.random.rand()").blocks != first.blocks


@pytest.mark.parametrize(
    "code", ["while True: pass", "re.match('(a+)+$', 'a' * 99 + 'b')", "import time\ntime.sleep(99)"]
)
def test_an_endless_run_is_ended(run, code):
    with pytest.raises(Refusal, match="time limit"):
        run(code, seconds=0.2)
    assert eventually(lambda: not children(workers.supply.parent.pid))


@pytest.mark.parametrize("code", ["np.ones(10**10)", "x = []\nwhile True: x.append(np.empty(10**7))"])
def test_a_memory_bomb_ends_only_its_run(run, code):
    assert "memory limit of 1,024 MB" in run(code).error
    assert run("result = 1").blocks[0].columns == [[1]]


def test_stop_ends_the_run():
    async def stopped():
        async def endless():
            async with workers.fresh_worker() as worker:
                running.set()
                await worker.run(Task("while True: pass", [], ""), 30)

        running = asyncio.Event()
        task = asyncio.create_task(endless())
        await running.wait()
        assert children(workers.supply.parent.pid)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(stopped())
    assert eventually(lambda: not children(workers.supply.parent.pid))


def test_a_parent_that_died_is_replaced(run):
    run("")
    workers.supply.parent.kill()
    assert run("result = 2").blocks[0].columns == [[2]]


def test_the_sandbox_ends_with_an_engine_that_never_loaded_pandas():
    engine = """
import asyncio, os, sys
from calc_agent.agent.tools.run_code import Task, workers
async def main():
    async with workers.fresh_worker() as worker:
        print(workers.supply.parent.pid, "pandas" in sys.modules, flush=True)
        await worker.run(Task("while True: pass", [], ""), 30)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", engine], stdout=subprocess.PIPE, text=True) as process:
        parent, has_pandas = process.stdout.readline().split()
        family = [parent, *children(parent)]
        os.kill(process.pid, 9)
    assert (has_pandas, len(family)) == ("False", 2)
    assert eventually(lambda: not any(map(is_alive, family)))
