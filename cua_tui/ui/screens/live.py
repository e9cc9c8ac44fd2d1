"""The operator's side of a running session: it presents prompts and routes decisions."""

import asyncio
from functools import partial

from cua_tui.core import events as ev
from cua_tui.core.actions import Command, DesktopAction, Function, Type
from cua_tui.core.errors import CuaError
from cua_tui.core.grants import Grant
from cua_tui.core.progress import Progress
from cua_tui.core.prompts import Choice, Decision, Prompt
from cua_tui.core.records import CallRecord
from cua_tui.core.supervisor import Supervisor
from cua_tui.ui.asking import Asking
from cua_tui.ui.screens.base import Deed, Dialog, Offers
from cua_tui.ui.screens.dialogs import DenyDialog, GrantDialog, TextDialog
from cua_tui.ui.screens.edit import FieldEdit, TextEdit
from cua_tui.ui.screens.watch import WatchScreen
from cua_tui.ui.widgets.chooser import Option

_CHOICES = {
    "approve": Choice.APPROVE,
    "rest": Choice.APPROVE_REST,
    "acknowledge": Choice.ACKNOWLEDGE,
    "deny": Choice.DENY,
    "skip": Choice.SKIP,
    "hand_over": Choice.HAND_OVER,
    "edit": Choice.EDIT,
    "grant": Choice.GRANT,
}
_LABELS: dict[str, Offers] = {
    "check": {"deny": "refuse"},
    "image": {"approve": "send", "deny": "withhold"},
    "paused": {"hand_back": True, "message": "hand back with a note"},
    "follow_up": {"message": "follow up"},
    "fault": {"go_on": True},
    "limit": {"go_on": "go on"},
}


class LiveScreen(WatchScreen):
    SECTIONS = ("Decide", "Steer", "Look", "Anywhere")

    def __init__(self) -> None:
        super().__init__()
        self._last_shown: tuple[CallRecord | None, int] = None, -1
        """The call that the last prompt showed, and how far, until anything else happens."""
        self._within_call = False
        self._painting: asyncio.Task[None] | None = None
        self._draft, self._draft_is_due = "", False

    @property
    def supervisor(self) -> Supervisor:
        assert self.live
        return self.live.loop.supervisor

    async def ask(self, prompt: Prompt) -> Decision:
        asking = self._asking = Asking(prompt, self.live.presence if self.live else None)
        self.clear_hint()
        if self._draft_is_due:
            self._send(asking, self._draft)
        record, through = self._last_shown
        seen = prompt.kind == "action" and prompt.record is record and prompt.index <= through
        self._within_call, self.selected = seen and not prompt.situation.warnings, None
        self.redraw()
        self._present()
        if not seen:
            self.cua.call_for_attention()
        try:
            return await asking.decision
        finally:
            asking.withdraw_offer()
            self._last_shown = prompt.record if prompt.kind == "action" else None, asking.through
            self._asking = None
            self._shut_gate()
            self.redraw_in(0.02)

    def hear(self, event: ev.Event | Progress) -> None:
        if not isinstance(event, ev.ActionApproved):
            self._last_shown = None, -1
        if isinstance(event, ev.ActionStarted):
            action = self.session.batch.action(event.call_id, event.index).action
            if isinstance(action, DesktopAction):
                self.cua.gate.mute()
        elif isinstance(event, ev.ActionFinished | ev.Paused | ev.SessionEnded):
            self.cua.unmute()
        super().hear(event)

    def _shut_gate(self) -> None:
        if self._painting:
            self._painting.cancel()
        if self.app.screen_stack[-1:] == [self]:
            self.cua.gate.shut()

    def _present(self) -> None:
        """Take no answer until the prompt, with its pictures, has been painted anew."""
        self._shut_gate()
        if self.asking and self.app.screen is self:
            self.asking.offer()
            if self.prompt:
                self._painting = asyncio.create_task(self._open_when_painted(self.asking))

    async def _open_when_painted(self, asking: Asking) -> None:
        await self._painted()
        if not self._within_call:
            await self.stage.drawn()
            await self._painted()
        asking.through = max(self.panel.last_whole_action or 0, asking.prompt.index)
        nothing_new = self._within_call and asking.through <= self._last_shown[1]
        self.cua.open_gate(self, within_call=nothing_new)
        self._within_call = False
        self.show_keys()

    async def _painted(self) -> None:
        done = asyncio.Event()
        self.panel.call_after_refresh(done.set)
        await done.wait()

    def on_screen_resume(self) -> None:
        self._within_call = False
        self.redraw()
        self._present()

    def on_screen_suspend(self) -> None:
        if self.asking and self.app.screen is not self:
            self.asking.withdraw_offer()

    def on_resize(self) -> None:
        self._present()

    def select(self, index: int) -> None:
        if index >= len(self.session.timeline):
            self.do_now()
        else:
            super().select(index)
            self._present()

    def move(self, by: int) -> None:
        if self.plan:
            self.plan.move(by)
            self.redraw()
        else:
            super().move(by)

    def do_now(self) -> None:
        self.selected = None
        self.redraw()
        self._present()

    def offers(self) -> Offers:
        offers, prompt = super().offers(), self.prompt
        if self.live is None:
            return offers
        busy, choices = self.asking is None, prompt.choices if prompt else frozenset()
        offers |= {name: choice in choices for name, choice in _CHOICES.items()}
        offers |= {
            "stop": busy,
            "message": busy or Choice.MESSAGE in choices,
            "pause": busy or Choice.PAUSE in choices,
            "stepping": True,
            "compact": True,
            "revoke": bool(self.session.grants),
            "unmask": bool(self.session.masks),
            "now": self.selected is not None,
        }
        offers |= _LABELS.get(prompt.kind, {}) if prompt else {}
        if plan := self.plan:
            offers |= {"approve": "run the plan", "edit": plan.typing is not None}
            offers["mark"] = not plan.step.must_ask and ("unmark" if plan.step.marked else True)
        if self._is_unread and self.cua.gate.is_open:
            offers |= {n: "read it first" for n in ("approve", "acknowledge") if offers[n]}
            offers["rest"] = False
        return offers

    def palette_options(self) -> list[Option[Deed]]:
        options = [option for option in super().palette_options() if option.aside != "u"]
        return options + [
            Option(partial(self._revoke, grant), f"Revoke the grant for {grant.describe()}")
            for grant in self.session.grants
        ]

    @property
    def _is_unread(self) -> bool:
        """What is being asked about has never been on screen whole."""
        if not (self.asking and self.prompt) or self.asking.read_whole:
            return False
        if self.plan:
            return self.panel.is_clipped
        return bool(self.prompt.record) and self.panel.page.focus not in self.panel.whole_blocks

    def _decide(self, choice: Choice) -> None:
        if self.asking:
            self.asking.decide(Decision(choice))

    async def _allow(self, choice: Choice) -> None:
        if self._is_unread:
            await self.do_read()
        elif self.asking:
            self.asking.through = min(self.asking.through, self.panel.last_whole_action or 0)
            self._decide(choice)

    async def _decide_in(self, dialog: Dialog[Decision]) -> None:
        asking = self.asking

        def deliver(decision: Decision | None) -> None:
            if decision and asking and not asking.decide(decision):
                self.hint("That prompt was withdrawn meanwhile, so nothing was decided.")

        await self.app.push_screen(dialog, deliver)

    async def do_read(self) -> None:
        if self.asking and self.prompt:
            self.asking.read_whole = True
        await super().do_read()

    async def do_approve(self) -> None:
        await self._allow(Choice.APPROVE)

    async def do_rest(self) -> None:
        await self._allow(Choice.APPROVE_REST)

    async def do_acknowledge(self) -> None:
        await self._allow(Choice.ACKNOWLEDGE)

    def do_skip(self) -> None:
        self._decide(Choice.SKIP)

    def do_hand_over(self) -> None:
        self._decide(Choice.HAND_OVER)

    def do_go_on(self) -> None:
        self._decide(Choice.GO_ON)

    do_hand_back = do_go_on

    async def do_deny(self) -> None:
        if self.prompt:
            await self._decide_in(DenyDialog(self.prompt))

    async def do_grant(self) -> None:
        if self._is_unread:
            await self.do_read()
        elif self.prompt and self.prompt.grant:
            await self._decide_in(GrantDialog(self.prompt.grant))

    def do_mark(self) -> None:
        if self.plan:
            self.plan.toggle_mark()
            self.redraw()

    def _edit_plan(self, decision: Decision | None) -> None:
        if self.plan and decision and decision.action:
            self.plan.edit(decision.action)

    async def do_edit(self) -> None:
        if self.plan and self.plan.typing:
            await self.app.push_screen(TextEdit(self.plan.typing, in_plan=True), self._edit_plan)
        elif (prompt := self.prompt) and prompt.record and self.images is not None:
            action = prompt.record.actions[prompt.index].action
            if isinstance(action, Type | Command | Function):
                await self._decide_in(TextEdit(action))
            else:
                await self._decide_in(FieldEdit(action, prompt.situation.frame, self.images))

    async def do_message(self) -> None:
        about = "Actions that have not run are dropped, and the model reads this instead."
        if self.prompt is None:
            self.do_stop()
            about = "Paused. Sending hands back, with a screenshot if a call had begun."
        elif self.prompt.kind == "paused":
            about = self.prompt.text
        elif self.prompt.kind == "follow_up":
            about = "What should it do next?"
        dialog = TextDialog("Message the model", about, "send", text=self._draft)
        await self.app.push_screen(dialog, partial(self._send, self.asking))

    def _send(self, asking: Asking | None, text: str | None) -> None:
        """A message that was begun with no prompt goes to the one that its stop brings."""
        asking = asking or self.asking
        self._draft, self._draft_is_due = text or "", bool(text) and asking is None
        if not (text and asking):
            return
        choice = Choice.GO_ON if asking.prompt.kind == "paused" else Choice.MESSAGE
        if asking.decide(Decision(choice, text)):
            self._draft = ""
        else:
            self.hint("Not sent, because the session moved on. m brings your message back.")

    def do_stop(self) -> None:
        self.supervisor.stop.set()
        self.redraw()

    def do_pause(self) -> None:
        if self.asking:
            self._decide(Choice.PAUSE)
        else:
            self.supervisor.stop.set("the operator took over", by_hand=True)

    def do_stepping(self) -> None:
        self.supervisor.stepping = not self.supervisor.stepping
        self.redraw()
        self._present()

    def do_compact(self) -> None:
        if not (self.asking and self.asking.decide(Decision(Choice.COMPACT))):
            self.supervisor.compaction_wanted = True
            self.hint("The context will be compacted before the next request.")

    def do_unmask(self) -> None:
        try:
            self.supervisor.emit(ev.Unmasked())
        except CuaError as error:
            self.hint(str(error))

    async def do_revoke(self) -> None:
        if len(self.session.grants) == 1:
            self._revoke(self.session.grants[0])
        else:
            await self.cua.do_palette("revoke ")

    def _revoke(self, grant: Grant) -> None:
        try:
            if grant in self.session.grants:
                self.supervisor.revoke(grant)
        except CuaError as error:
            self.hint(str(error))
