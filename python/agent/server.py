"""The engine's process: serves the office on standard input and output until the input ends."""

import asyncio
import logging
import os
from importlib import import_module
from pathlib import Path

from ..model.codec import Message
from ..model.language import speak
from ..model.wire import Peer
from .answering import Models
from .dispatcher import Dispatcher
from .preferences import Preferences
from .session import Engine
from .store import Store


def main(folder: Path, language: str) -> None:
    """The log goes to standard error."""
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s")
    speak(language)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    asyncio.run(_serve(folder))


async def _serve(folder: Path) -> None:
    loop = asyncio.get_running_loop()
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not break into a message.

    async def handle(command: Message) -> object:
        return await dispatcher.handle(command)

    office = Peer(incoming, outgoing, lambda command: asyncio.run_coroutine_threadsafe(handle(command), loop))
    dispatcher = Dispatcher(Engine(office, Store(folder), Models(Preferences(folder))))
    # While the user types the first question.
    loop.call_later(0.2, loop.run_in_executor, None, import_module, ".loop", __package__)
    await asyncio.wrap_future(office.closed)
    os._exit(0)  # A thread that waits for a keyring or a provider must not outlive the office.
