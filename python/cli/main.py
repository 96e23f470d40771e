"""The arguments of `calc-agent`, and its exit status: 0 finished, 1 failed, 2 wrong usage."""

import argparse
import asyncio
import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn, get_args

from ..model.calls import Consent, declaration
from ..model.errors import Disconnected, Refusal
from ..model.tools import TOOLS
from .install_command import install
from .workbook import opened


def _parser() -> argparse.ArgumentParser:
    book = argparse.ArgumentParser(add_help=False)
    book.add_argument("book", type=Path, metavar="BOOK", help="the workbook; it changes only if --output names it")
    book.add_argument("--output", type=Path, metavar="FILE", help="where to save the result; the format by extension")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    book.add_argument("--attach", type=Path, metavar="FILE", help="a file that may be imported", **repeated)
    book.add_argument("--sheets", metavar="NAME", help="a sheet that may be seen (default: all)", **repeated)
    book.add_argument("--allow", choices=get_args(Consent), help="what otherwise needs a person", **repeated)

    parser = argparse.ArgumentParser(prog="calc-agent", description="An agent for LibreOffice Calc.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("install", help="build the extension and add it to your LibreOffice")
    ask = commands.add_parser("ask", parents=[book], help="put one request to the agent")
    ask.add_argument("request")
    ask.add_argument("--yes", action="store_true", help="make edits and run code without asking")
    commands.add_parser("call", parents=[book], help="run tool calls from standard input, as JSON lines, with no model")
    commands.add_parser("mcp", parents=[book], help="serve the tools over MCP on standard input and output")
    commands.add_parser("tools", help="print the tool schemas as the model gets them")
    return parser


def _run(options: argparse.Namespace) -> None:
    if options.command == "tools":
        print(json.dumps([{"type": "function", "function": declaration(tool)} for tool in TOOLS.values()], indent=1))
    elif options.command == "install":
        print(install())
    else:
        command = ThreadPoolExecutor().submit(import_module, f".{options.command}_command", __package__)
        with opened(options) as workbook:  # The command's libraries load while the office starts.
            asyncio.run(command.result().run(workbook, options))


def _interrupt(number: int, frame: object) -> NoReturn:
    """So that the office and its folder are cleared away. The handler of asyncio would wait for a line of input."""
    raise KeyboardInterrupt


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.command == "ask" and not options.request.strip():
        parser.error("the request is empty")
    for name, mode in (("stdin", "r"), ("stdout", "w")):
        stream = getattr(sys, name) or open(os.devnull, mode)  # noqa: SIM115, PTH123 - In place of a closed stream.
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
        setattr(sys, name, stream)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if sys.platform != "win32":  # Python misses a signal that comes just before a read, until the read is interrupted.
        signal.signal(signal.SIGALRM, lambda number, frame: None)
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        _run(options)
    except Refusal as refusal:
        print(f"calc-agent: {refusal}", file=sys.stderr)
    except Disconnected:
        print("calc-agent: LibreOffice ended unexpectedly. Set CALC_AGENT_DEBUG=1 to see its log.", file=sys.stderr)
    except KeyboardInterrupt, BrokenPipeError:
        print("calc-agent: Stopped.", file=sys.stderr)
    else:
        return 0
    finally:
        if sys.platform != "win32":  # Python takes its handlers away as it ends.
            signal.setitimer(signal.ITIMER_REAL, 0)
    return 1
