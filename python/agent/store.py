"""Conversations in SQLite, in a file that only the user can read. Temporary ones never come here."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ..model.codec import decode, dumps
from ..model.commands import Conversation
from ..model.errors import Refusal
from ..model.language import _
from .exchanges import Exchange
from .messages import whole_characters

VERSION = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, workbook TEXT, updated REAL, body TEXT);
CREATE TABLE IF NOT EXISTS exchanges (
    conversation TEXT, position INTEGER, words TEXT, body TEXT, PRIMARY KEY (conversation, position)
);
PRAGMA user_version = {VERSION};
"""


class Store:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "conversations.sqlite"
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._connection is None:
                self._path.touch(0o600)
                connection = sqlite3.connect(self._path)
                version = connection.execute("PRAGMA user_version").fetchone()[0]
                if version > VERSION:
                    raise sqlite3.DataError(_("a newer version of Calc Agent wrote it"))
                connection.executescript("PRAGMA journal_mode = TRUNCATE; PRAGMA secure_delete = ON;")
                if not version:  # Otherwise nothing is written, so that conversations open on a full disk.
                    connection.executescript(_SCHEMA)
                self._connection = connection
            with self._connection:
                yield self._connection
        except (sqlite3.Error, OSError) as error:
            message = _("Conversations cannot be kept in {path}: {cause}")
            raise Refusal(message.format(path=self._path, cause=error)) from None

    def conversations(self, workbook: str | None = None, query: str = "") -> list[Conversation]:
        """Newest first. `workbook` None means those of all workbooks. Every word of `query` must occur."""
        with self._database() as database:
            rows = database.execute(
                "SELECT body, CASE WHEN ?2 = '' THEN '' ELSE"
                " (SELECT group_concat(words, ' ') FROM exchanges WHERE conversation = id) END"
                " FROM conversations WHERE ?1 IS NULL OR workbook = ?1 ORDER BY updated DESC",
                (workbook, query),
            ).fetchall()
        found = [(decode(Conversation, json.loads(body)), words or "") for body, words in rows]
        wanted = query.casefold().split()
        return [each for each, words in found if all(word in words or word in each.title.casefold() for word in wanted)]

    def conversation(self, identity: str) -> Conversation | None:
        """None also where the file cannot be read, so that a panel can start. Listing and keeping say why."""
        row = None
        with suppress(Refusal), self._database() as database:
            row = database.execute("SELECT body FROM conversations WHERE id = ?", (identity,)).fetchone()
        return decode(Conversation, json.loads(row[0])) if row else None

    def exchanges(self, identity: str) -> list[Exchange]:
        with self._database() as database:
            rows = database.execute("SELECT body FROM exchanges WHERE conversation = ? ORDER BY position", (identity,))
            return [Exchange.from_kept(body) for (body,) in rows]

    def keep(self, conversation: Conversation, exchanges: list[Exchange] | None = None, start: int = 0) -> None:
        """Store a conversation's heading and, if given, make `exchanges[start:]` the end of it."""
        with self._database() as database:
            if exchanges is not None:
                conversation = replace(conversation, updated=time.time())
                database.execute(
                    "DELETE FROM exchanges WHERE conversation = ? AND position >= ?", (conversation.id, start)
                )
                for position, exchange in enumerate(exchanges[start:], start):
                    words = whole_characters(f"{exchange.turn.question} {exchange.turn.answer}").casefold()
                    database.execute(
                        "INSERT INTO exchanges VALUES (?, ?, ?, ?)", (conversation.id, position, words, exchange.kept())
                    )
            heading = (conversation.id, conversation.workbook, conversation.updated, dumps(conversation))
            database.execute("REPLACE INTO conversations VALUES (?, ?, ?, ?)", heading)

    def delete(self, identity: str) -> None:
        with self._database() as database:
            database.execute("DELETE FROM exchanges WHERE conversation = ?", (identity,))
            database.execute("DELETE FROM conversations WHERE id = ?", (identity,))
