import keyring
import pytest
from keyring.backend import KeyringBackend

from tests.tools.service import Service


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.values, self.reads = {}, 0

    def get_password(self, service, username):
        self.reads += 1
        return self.values.get(username)

    def set_password(self, service, username, password):
        self.values[username] = password

    def delete_password(self, service, username):
        del self.values[username]


@pytest.fixture
def keys():
    before = keyring.get_keyring()
    keyring.set_keyring(backend := MemoryKeyring())
    yield backend
    keyring.set_keyring(before)


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "session" / "workspace"


@pytest.fixture
def service(monkeypatch):
    with Service() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
        yield server
