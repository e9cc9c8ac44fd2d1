"""What the server holds of a thread, and starting afresh when that is lost or out of step.

`ThreadMoved` names only conversations that we created, never one that was joined: deleting a
session deletes those that it names.
"""

from typing import TYPE_CHECKING

from cua_tui.core import events as ev
from cua_tui.core.errors import CuaError
from cua_tui.core.ports import Emit
from cua_tui.core.thread import Thread
from cua_tui.model.failures import NOT_THE_API, Failure
from cua_tui.model.retries import Retries
from cua_tui.model.settings import Profile

if TYPE_CHECKING:
    from cua_tui.model.link import Link


def _conversation_in_use(profile: Profile, thread: Thread) -> str | None:
    # A recap or a history that no response holds means that the joined one was left behind.
    left = not thread.response_id and (thread.history or thread.notes)
    return thread.conversation_id or (None if left else profile.conversation)


async def conversation_for(link: "Link", thread: Thread, emit: Emit) -> str | None:
    if link.profile.state != "conversation":
        return None
    return _conversation_in_use(link.profile, thread) or await _create_conversation(link, emit)


async def _create_conversation(link: "Link", emit: Emit) -> str:
    created = (await link.fetch("/conversations", b"{}")).get("id")
    if not isinstance(created, str):
        raise Failure(NOT_THE_API)
    emit(ev.ThreadMoved(conversation_id=created))
    emit(ev.Noticed(text=f"Started conversation {created}"))
    return created


def is_lost(profile: Profile, thread: Thread, failure: Failure) -> bool:
    """Whether the server lacks our thread, or holds more of it than we ever received."""
    if profile.state != "conversation":
        return bool(thread.response_id) and failure.lost_chain
    if thread.queued_id or not (conversation := _conversation_in_use(profile, thread)):
        return False
    if failure.not_found and not (thread.conversation_id or thread.response_id):
        raise CuaError(f"The service has no conversation {conversation}; check its id.")
    # A response that completed unheard has added its calls, which we cannot answer.
    return failure.not_found or (failure.status == 400 and failure.param.startswith("input"))


async def move(link: "Link", thread: Thread, retries: Retries, emit: Emit) -> None:
    """Leave what the server holds, so that the next request carries our own record."""
    if link.profile.state != "conversation":
        text = "The service no longer has this chain; going on from the transcript."
        emit(ev.Noticed(text=text, level="warning"))
        emit(ev.ThreadMoved())
        return
    text = "The conversation is gone or out of step; going on in a new one, from the transcript."
    if not thread.conversation_id:
        text += " What it held before this session is left behind."
    emit(ev.Noticed(text=text, level="warning"))
    while True:
        try:
            await _create_conversation(link, emit)
            return
        except Failure as failure:
            await retries.wait(failure)


def why_not_compact(profile: Profile, thread: Thread) -> str | None:
    if profile.state == "conversation":
        return "A conversation cannot be compacted on demand."
    if profile.agent:
        return "An agent's context cannot be compacted on demand."
    if thread.queued_id:
        return "A background response is still running; compact once it has arrived."
    return None if thread.history else "There is nothing to compact yet."
