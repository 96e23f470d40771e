import stat
from dataclasses import replace

import keyring
import keyring.backend
import keyring.backends.fail
import pytest

from calc_agent.agent.preferences import Preferences
from calc_agent.model import commands
from calc_agent.model.errors import Refusal
from calc_agent.model.settings import Provider, Settings

MINE = Provider("Mine", "https://models.example/v1", "small")


class Ring(keyring.backend.KeyringBackend):
    priority = 0

    def __init__(self):
        self.keys = {}

    def get_password(self, service, name):
        return self.keys.get(name)

    def set_password(self, service, name, key):
        self.keys[name] = key

    def delete_password(self, service, name):
        del self.keys[name]


@pytest.fixture(params=[Ring, keyring.backends.fail.Keyring], ids=["keyring", "file"])
def ring(request, monkeypatch):
    monkeypatch.delenv("CALC_AGENT_MODEL", raising=False)
    keyring.set_keyring(request.param())
    return keyring.get_keyring()


def test_a_key_is_private_and_never_follows_a_changed_endpoint(ring, tmp_path):
    saved = Preferences(tmp_path).save(Settings([MINE]), {"Mine": " secret-key\n"})
    file, preferences = tmp_path / "settings.json", Preferences(tmp_path)
    assert saved.providers[0].has_key and preferences.key(MINE) == "secret-key"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert ("secret-key" in file.read_text()) == (not isinstance(ring, Ring))
    assert preferences.save(replace(saved, steps=3), {}).providers[0].has_key

    moved = replace(saved.providers[0], endpoint="https://other.example/v1")
    assert preferences.key(moved) == ""
    assert not preferences.save(Settings([moved]), {}).providers[0].has_key
    assert "secret-key" not in file.read_text() + str(getattr(ring, "keys", ""))


def test_the_environments_provider_is_selected_and_never_stored(ring, tmp_path, monkeypatch):
    Preferences(tmp_path).save(Settings([MINE], "Mine"), {})
    monkeypatch.setenv("CALC_AGENT_MODEL", "large")
    monkeypatch.setenv("OPENAI_API_KEY", "from-environment")
    preferences = Preferences(tmp_path)
    settings = preferences.save(preferences.settings(), {})
    given = settings.provider(settings.selected)
    assert (given.model, preferences.key(given), preferences.key(MINE)) == ("large", "from-environment", "")
    assert preferences.key(replace(given, endpoint=MINE.endpoint)) == ""
    monkeypatch.delenv("CALC_AGENT_MODEL")
    assert Preferences(tmp_path).settings() == Settings([MINE], "Mine")


@pytest.mark.parametrize("text", ['{"version": 1, "settings": {"prov', '{"version": 99}', "[]"])
def test_settings_that_cannot_be_read_are_not_overwritten(tmp_path, text):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(Refusal, match="cannot be read"):
        Preferences(tmp_path).save(Settings(), {})
    assert (tmp_path / "settings.json").read_text() == text


def test_saving_sends_nothing_and_models_are_fetched_on_demand(engine, endpoint):
    provider = Provider("Mine", endpoint.url, "scripted")
    engine.send(commands.SaveSettings(Settings([provider]), {"Mine": "stored-key"}))
    assert not endpoint.headers
    assert engine.send(commands.ListModels(provider)) == ["other", "scripted"]
    endpoint.script("Yes.")
    assert engine.send(commands.CheckConnection(provider, "typed-key")) == "scripted answered."
    assert [headers["Authorization"] for headers in endpoint.headers] == ["Bearer stored-key", "Bearer typed-key"]
