"""Only a deliberate key, pressed at a prompt that is on show, answers it."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from cua_tui.core import events as ev
from cua_tui.core.desktop import Outcome
from cua_tui.core.prompts import Choice, Decision
from cua_tui.ui.commands import COMMANDS, Care
from cua_tui.ui.gate import Gate
from cua_tui.ui.gated import now
from tests.support.wire import check, click, computer
from tests.ui.harness import HANG, Stand, running


def clicks(number=3, **options):
    return computer(*(click(10 + n, 10) for n in range(number)), **options)


def approvals(stand):
    return len(stand.events(ev.ActionApproved))


@given(delay=st.floats(0.15, 1.1), rate=st.floats(0.01, 0.1), painted=st.floats(0, 3))
def test_no_repeat_of_a_held_key_both_passes_and_outlasts_its_probation(delay, rate, painted):
    gate = Gate()
    gate.hear("y", 0)
    gate.open(painted, within_call=True)
    for repeat in range(40):
        press = gate.hear("y", delay + repeat * rate)
        assert not (gate.admits(press) and press.probation < rate)


def test_less_silence_is_needed_within_a_call():
    for within_call in (False, True):
        gate = Gate()
        gate.hear("y", 10)
        gate.open(10.02, within_call=within_call)
        assert gate.admits(gate.hear("y", 10.2)) == within_call


async def test_early_hurried_held_and_pasted_keys_approve_nothing():
    stand = Stand(clicks())
    async with running(stand) as hands:
        await hands.prompt()
        painted = hands.app.gate.opened_at
        await hands.press("y", at=painted - 1.5)
        await hands.press("b", at=painted + 0.1)
        await hands.see("Ignored: that came too soon")
        await hands.press("z")
        await hands.press("y", after=0.1)
        hands.send(events.Paste("y"))
        hands.send(events.AppFocus())
        await hands.press("y", after=0.1)
        for pasted_without_brackets in ("yyy", "b y"):
            hands.clock += 600
            for key in pasted_without_brackets:
                hands.key(key, after=0.001)
            await hands.settle()
        assert approvals(stand) == 0
        await hands.press("y")
        await hands.prompt(index=1)
        hands.key("y", after=0.6)
        for _ in range(5):
            hands.key("y", after=0.04)
        await hands.settle()
        assert approvals(stand) == 1


async def test_enter_escape_and_the_palette_never_approve():
    stand = Stand(clicks())
    async with running(stand) as hands:
        await hands.prompt()
        await hands.press("enter", "escape", "tab", "enter", " ", "!")
        listed = {option.label for option in hands.app.screen.palette_options()}
        assert not listed & {c.help for c in COMMANDS.values() if c.care == Care.GATED}
        await hands.run_command("approve this")
        await hands.prompt(index=0)
    assert approvals(stand) == 0


async def test_only_the_exclamation_mark_acknowledges_and_caps_lock_changes_nothing():
    stand = Stand(clicks(checks=[check(), check()]))
    async with running(stand) as hands:
        await hands.prompt("check")
        await hands.press("y", "b", "Y", "1", "g", "enter", "r")
        assert stand.events(ev.CheckAcknowledged) == []
        await hands.press("left_shift")
        await hands.press("!", after=0.05)
        await hands.answer("!", "check", 1)
        await hands.answer("Y", index=0)
        await hands.prompt(index=1)
        assert approvals(stand) == 1
        await hands.press("B")
        await hands.prompt("follow_up")


async def test_the_footer_takes_a_click_but_not_a_double_click():
    stand = Stand(clicks())
    async with running(stand) as hands:
        await hands.prompt()
        await hands.click("y approve")
        await hands.prompt(index=1)
        await hands.click("y approve", after=0.2)
        assert approvals(stand) == 1


async def test_nothing_but_escape_gets_through_during_an_action_or_just_after():
    stand, began = Stand(clicks(1)), asyncio.Event()

    async def perform(aim, stop):
        began.set()
        await stop.wait()
        return Outcome("stopped")

    async with running(stand) as hands:
        await hands.prompt()
        stand.rig.desktop.perform = perform
        await hands.press("y")
        await began.wait()
        live, uses = hands.app.screen, stand.presence.uses
        await hands.press("s", "m", "p", "ctrl+p", "?")
        await hands.click("help")
        assert (hands.app.screen, stand.presence.uses) == (live, uses)
        assert not stand.rig.supervisor.stepping and not stand.rig.supervisor.stop.is_set()
        before_the_end = now()
        await hands.press("escape")
        await hands.prompt("paused")
        await hands.press("m", at=before_the_end + 0.2)
        assert hands.app.screen is live


async def test_a_box_takes_nothing_while_an_action_runs():
    stand = Stand(HANG)
    async with running(stand) as hands:
        await hands.until(lambda: stand.model.requests)
        await hands.press("ctrl+p")
        hands.app.gate.mute()
        await hands.type("quit")
        hands.send(events.Paste("quit"))
        await hands.settle()
        assert hands.app.focused.value == ""


async def test_typing_does_not_spill_into_a_prompt_that_appears_meanwhile():
    stand, go = Stand(clicks()), asyncio.Event()
    respond = stand.model.respond

    async def held_back(*arguments):
        await go.wait()
        return await respond(*arguments)

    stand.model.respond = held_back
    async with running(stand) as hands:
        await hands.see("THINKING")
        await hands.press("ctrl+p")
        go.set()
        await hands.until(lambda: stand.rig.session.calls)
        await hands.press("y", "b")
        assert hands.app.focused.value == "yb"
        assert stand.presence.offered == []
        await hands.press("escape")
        await hands.prompt()
        await hands.press("y", after=0.1)
        assert approvals(stand) == 0


async def test_a_dialog_answers_only_the_prompt_that_it_was_opened_for():
    stand = Stand(clicks())
    async with running(stand) as hands:
        await hands.answer("g")
        await hands.until(lambda: hands.app.gate.is_open)
        stand.rig.supervisor.stop.set("the screen was locked")
        await hands.until(lambda: stand.events(ev.Paused))
        await hands.press("y")
        await hands.see("withdrawn meanwhile")
        await hands.prompt("paused")
    assert (stand.rig.session.grants, approvals(stand)) == ([], 0)


async def test_an_earlier_step_on_screen_takes_no_approval():
    stand = Stand(clicks())
    async with running(stand) as hands:
        await hands.prompt()
        await hands.press("up", "up", "y")
        await hands.see("A prompt is waiting")
        assert approvals(stand) == 0
        await hands.press("end")
        await hands.answer("y")
        await hands.prompt(index=1)


@pytest.mark.parametrize("choice", [Choice.APPROVE, Choice.APPROVE_REST])
async def test_a_global_key_answers_only_while_no_dialog_is_open(choice):
    stand = Stand(clicks(60))
    presence = stand.presence
    async with running(stand) as hands:
        prompt = await hands.prompt()
        await hands.until(lambda: presence.showing)
        await hands.press("n")
        await hands.until(lambda: not presence.showing)
        await hands.press("escape")
        await hands.prompt()
        await hands.until(lambda: presence.showing)
        assert presence.offered == [prompt, prompt]
        assert presence.uses == 2
        presence.current.set_result(Decision(choice))
        await hands.until(lambda: len(presence.offered) == 3)
    assert approvals(stand) == 1 if choice == Choice.APPROVE else 1 < approvals(stand) < 60


async def test_a_password_typed_with_no_box_open_opens_none():
    stand = Stand(clicks())
    async with running(stand) as hands:
        await hands.prompt()
        screen = hands.app.screen
        await hands.press("z")
        for character in "mney":
            await hands.press(character, after=0.3)
        await hands.see("Ignored")
        assert (hands.app.screen, approvals(stand)) == (screen, 0)
