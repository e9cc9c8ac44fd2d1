"""A keyring that several processes can share, in the file that TEST_KEYRING names."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend


class FileKeyring(KeyringBackend):
    priority = 0

    def get_password(self, service, username):
        return json.loads(Path(os.environ["TEST_KEYRING"]).read_text()).get(username)

    def set_password(self, service, username, password):
        Path(os.environ["TEST_KEYRING"]).write_text(json.dumps({username: password}))
