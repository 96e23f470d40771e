"""Build, try and test Calc Agent with nothing but Python.

python3 build.py             build dist/calc-agent.oxt
python3 build.py run         set up what is missing, and open Calc on a sample workbook with the panel showing
python3 build.py test ...    set up what is missing, and run the tests; further arguments go to pytest
python3 build.py setup [DIR] only set up the tests, with their Python environment in DIR (default: .venv)
python3 build.py uv ...      run the pinned uv
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
_spec = importlib.util.spec_from_file_location("calc_agent", ROOT / "python" / "__init__.py")
sys.modules["calc_agent"] = importlib.util.module_from_spec(_spec)
sys.path.append(str(ROOT / "tests"))

from calc_agent.cli.installation import office_environment, program  # noqa: E402
from calc_agent.cli.packaging import pack, unpack  # noqa: E402
from calc_agent.cli.profile import create_profile  # noqa: E402
from calc_agent.model.errors import Refusal  # noqa: E402
from calc_agent.office.environment import data_folder, engine_python  # noqa: E402
from calc_agent.office.uv import fetch_uv  # noqa: E402
from rig.sales import sales  # noqa: E402

RUN_PACKAGES = "libreoffice-calc libreoffice-gtk3 python3-uno ca-certificates fonts-dejavu-core fonts-liberation"
READER_PACKAGES = "dbus-daemon at-spi2-core gir1.2-atspi-2.0 python3-gi"
TEST_PACKAGES = f"{RUN_PACKAGES} xvfb xauth xdotool openbox xclip imagemagick git libreoffice-l10n-de {READER_PACKAGES}"


def build() -> None:
    print(f"Built {pack(ROOT / 'dist' / 'calc-agent.oxt')}")


def run() -> None:
    if shutil.which("apt-get") and not has_other_office():
        install_debian_packages(RUN_PACKAGES)
    office = program("soffice")
    set_up_engine()
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise Refusal("All is set up, but there is no screen to open Calc on. Run this on a desktop, or set DISPLAY.")
    folder = ROOT / "build" / "run"
    # Without its record of the extensions, the office registers the present files. The agent's own settings stay.
    for stale in (folder / "extensions", folder / "profile" / "user" / "extensions"):
        shutil.rmtree(stale, ignore_errors=True)
    unpack(folder / "extensions" / "calc-agent")
    profile = create_profile(folder / "profile")
    sample = folder / "sales.ods"
    if not sample.exists():
        sales().save(sample)
    print(f"Opening {sample} in a LibreOffice profile of its own. Delete {folder} to start afresh.", flush=True)
    extensions = f"-env:BUNDLED_EXTENSIONS={(folder / 'extensions').as_uri()}"
    command = [office, profile, extensions, "--norestore", "--nologo", sample, "service:org.calcagent.Agent?"]
    subprocess.run(command, env=office_environment(), check=True)


def test(*arguments: str) -> None:
    setup()
    pytest = [ROOT / ".venv" / "bin" / "pytest", "--numprocesses=auto", "--dist=loadfile", *arguments]
    sys.exit(subprocess.run(pytest, cwd=ROOT).returncode)


def setup(venv: str = ".venv") -> None:
    if not shutil.which("apt-get"):
        raise Refusal("The tests need Debian or Ubuntu, whose python3-uno they use to look into the office.")
    install_debian_packages(TEST_PACKAGES)
    print(f"Installing the Python packages of tests/requirements.txt in {venv}", flush=True)
    uv("venv", "--quiet", "--allow-existing", venv)
    install = ("pip", "install", "--quiet", "--python", venv)
    uv(*install, "--compile-bytecode", "--require-hashes", "--requirements", "tests/requirements.txt")
    uv(*install, "--no-deps", "--editable", ".")


def uv(*arguments: str) -> None:
    def announce(share: float) -> None:
        if share == 1:
            print(f"Installing uv, from its wheel, in {data_folder()}", file=sys.stderr)

    subprocess.run([fetch_uv(data_folder(), announce), "--system-certs", *arguments], cwd=ROOT, check=True)


def has_other_office() -> bool:
    """One that did not come from Debian's packages is complete as it is."""
    with suppress(Refusal):
        return Path("/usr/lib/libreoffice") not in Path(program("soffice")).resolve().parents
    return False


def install_debian_packages(packages: str) -> None:
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *packages.split()]
    states = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    missing = [name for name in packages.split() if f"{name} installed" not in states]
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        raise Refusal(f"There is no sudo here. As root, run: apt-get install {' '.join(missing)}")
    print(f"Installing Debian packages with {' '.join([*sudo, 'apt-get'])}: {' '.join(missing)}", flush=True)
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
    subprocess.run([*apt, "update"])  # One unreachable source need not stop the installation.
    subprocess.run([*apt, "install", "--no-install-recommends", *missing], check=True)


def set_up_engine() -> None:
    said: list[str] = []

    def tell(text: str, share: float) -> None:
        if not said:
            print(f"Installing uv and the engine's Python packages in {data_folder()}")
        if text not in said:
            said.append(text)
            print(f"  {text}", flush=True)

    try:
        engine_python(tell)
    except Refusal as refusal:
        print(f"{refusal}\nThe panel will try again.", file=sys.stderr)


def main(command: str = "build", *arguments: str) -> None:
    plain = {"build": build, "run": run}
    commands = {"test": test, "setup": setup, "uv": uv, **({} if arguments else plain)}
    if command not in commands:
        print(__doc__)
        sys.exit(0 if command in ("-h", "--help") else 2)
    try:
        commands[command](*arguments)
    except Refusal as refusal:
        sys.exit(str(refusal))
    except subprocess.CalledProcessError as error:
        sys.exit(f"This failed with status {error.returncode}: {' '.join(map(str, error.cmd))}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(*sys.argv[1:])
