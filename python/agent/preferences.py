"""The user's settings and keys on disk."""

import json
import logging
import os
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..model.codec import decode, dumps
from ..model.errors import Refusal
from ..model.language import _
from ..model.settings import ENVIRONMENT, Provider, Settings

VERSION = 1
_KEYRING = "calc-agent"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _File:
    """`keys` holds only those that the system's keyring would not take."""

    version: int = VERSION
    settings: Settings = field(default_factory=Settings)
    keys: dict[str, str] = field(default_factory=dict)


def provider_of_environment() -> Provider | None:
    if not os.environ.get(ENVIRONMENT):
        return None
    endpoint = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
    return Provider(ENVIRONMENT, endpoint, os.environ[ENVIRONMENT], has_key=bool(os.environ.get("OPENAI_API_KEY")))


def _slot(provider: Provider) -> str:
    """A key is filed under its endpoint, so it can never go to another."""
    return f"{provider.name} at {provider.endpoint.rstrip('/')}"


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / "settings.json"
        self._chosen = ""

    def settings(self) -> Settings:
        settings, given = self._read().settings, provider_of_environment()
        if not given:
            return settings
        return replace(settings, providers=[given, *settings.providers], selected=self._chosen or given.name)

    def key(self, provider: Provider) -> str:
        given, stored = provider_of_environment(), self._read()
        if given and _slot(given) == _slot(provider):
            return os.environ.get("OPENAI_API_KEY", "").strip()
        if not any(each.has_key and _slot(each) == _slot(provider) for each in stored.settings.providers):
            return ""
        return stored.keys.get(_slot(provider)) or _keyring_get(_slot(provider))

    def save(self, settings: Settings, typed: dict[str, str]) -> Settings:
        names = [provider.name for provider in settings.providers]
        if len(set(names)) < len(names) or settings.steps < 1:
            raise Refusal(_("Each provider needs a name of its own, and the step limit must be at least 1."))
        stored = self._read()
        keys, held = dict(stored.keys), {_slot(each) for each in stored.settings.providers if each.has_key}
        providers = []
        for provider in (each for each in settings.providers if each.name != ENVIRONMENT):
            key = typed.get(provider.name, "").strip()
            if key:
                keys.pop(_slot(provider), None)
                if not _keyring_set(_slot(provider), key):
                    keys[_slot(provider)] = key
            has_key = bool(key) if provider.name in typed else _slot(provider) in held
            providers.append(replace(provider, has_key=has_key))
        for slot in held - {_slot(provider) for provider in providers if provider.has_key}:
            if keys.pop(slot, None) is None:
                _keyring_set(slot, "")
        self._chosen = settings.selected
        selected = stored.settings.selected if settings.selected == ENVIRONMENT else settings.selected
        write_private(
            self._path, dumps(_File(VERSION, replace(settings, providers=providers, selected=selected), keys))
        )
        return self.settings()

    def _read(self) -> _File:
        if not self._path.exists():
            return _File()
        try:
            data = json.loads(self._path.read_text(encoding="utf-8"))
            if data["version"] > VERSION:
                raise Refusal(_("a newer version of Calc Agent wrote it"))
            return decode(_File, data)
        except (OSError, ValueError, KeyError, TypeError, Refusal) as error:
            message = _("The settings in {path} cannot be read: {cause}. Repair the file or move it away.")
            raise Refusal(message.format(path=self._path, cause=str(error).rstrip("."))) from None


def write_private(path: Path, text: str) -> None:
    """Replace a file whole, with one that only the user can read."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600)
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
    except OSError as error:
        raise Refusal(_("{path} could not be written: {cause}").format(path=path, cause=error.strerror)) from None


def _keyring_get(slot: str) -> str:
    import keyring  # Slow to load, and many users have no key.

    try:
        return keyring.get_password(_KEYRING, slot) or ""
    except keyring.errors.KeyringError:
        raise Refusal(_("The system's keyring did not give the key. Unlock it, or enter the key again.")) from None


def _keyring_set(slot: str, key: str) -> bool:
    import keyring

    try:
        if key:
            keyring.set_password(_KEYRING, slot, key)
        else:
            keyring.delete_password(_KEYRING, slot)
    except keyring.errors.KeyringError as error:
        log.info("The keyring is not usable: %s", type(error).__name__)
        return False
    return True
