"""The system keyring, which can be missing or hang. There is no plain-text fallback."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from types import ModuleType
from typing import TypeVar

from cua_tui.core.errors import CuaError

T = TypeVar("T")
SERVICE = "cua-tui"
TIMEOUT_SECONDS = 4.0


class KeyringUnavailable(CuaError):
    pass


def read(name: str) -> str | None:
    value: str | None = _use(lambda keyring: keyring.get_password(SERVICE, name))
    return value


def write(name: str, value: str) -> None:
    _use(lambda keyring: keyring.set_password(SERVICE, name, value))


def delete(name: str) -> bool:
    """Returns whether there was anything to delete."""
    if read(name) is None:
        return False
    _use(lambda keyring: keyring.delete_password(SERVICE, name))
    return True


def _use(operation: Callable[[ModuleType], T]) -> T:
    result: Future[T] = Future()

    def work() -> None:
        try:
            import keyring  # Slow to import, and most starts take the key from the environment.

            result.set_result(operation(keyring))
        except Exception as error:
            result.set_exception(error)

    # A daemon thread, because an executor would wait for a hung keyring at exit.
    threading.Thread(target=work, daemon=True).start()
    try:
        return result.result(TIMEOUT_SECONDS)
    except TimeoutError:
        raise KeyringUnavailable("The system keyring did not answer; unlock it.") from None
    except Exception as error:
        raise KeyringUnavailable(
            f"The system keyring is not available ({type(error).__name__}); start or install one."
        ) from None
