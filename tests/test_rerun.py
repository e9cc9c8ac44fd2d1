"""Re-runs of a demo session, on the simulated practice screen."""

from dataclasses import replace

import pytest

from cua_tui import api
from cua_tui.api import Choice, CuaError, Decision, Options
from cua_tui.core.actions import Type
from cua_tui.core.records import State
from cua_tui.demo import practice
from cua_tui.options import Rerun
from cua_tui.rerun import player
from cua_tui.rerun.planning import plan_of
from cua_tui.transcript import opening, store
from tests.core.scripts import ACK, B, N, Y
from tests.support.fakes import ScriptedOperator

AS_INTENDED = (Y, B, Y, N, ACK, Y)
STEPS = [
    "Click (280, 191)",
    'Type "Ankara"',
    "Click (280, 247)",
    'Type "09:40"',
    "Press Enter",
    "Click (548, 239)",
    "Click (119, 369)",
]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(player, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr("cua_tui.demo.server._SECONDS_PER_WORD", 0)


async def record(*answers):
    await api.run("Book it", ScriptedOperator(*answers or AS_INTENDED), Options(demo=True))
    return store.resolve("last")


async def rerun(source, *answers, **how):
    operator = ScriptedOperator(*answers)
    options = Options(demo=True, rerun=Rerun(source=source, **how))
    return await api.run("Book it", operator, options), operator.prompts


def ran(session):
    entries = (entry for call in session.calls for entry in call.actions)
    return [entry.action.describe() for entry in entries if entry.state == State.DONE]


def deciders(session):
    return [call.actions[0].by for call in session.calls]


@pytest.mark.parametrize(("answer", "ending"), [(N, "booked."), (Y, "the step to deny.")])
async def test_the_demo_tells_the_truth_about_its_ending(answer, ending):
    session = await api.run("Go", ScriptedOperator(Y, B, Y, answer, ACK, Y), Options(demo=True))
    assert session.timeline[-1].text.endswith(ending)
    assert "simulated" in session.timeline[1].text


async def test_only_what_really_ran_is_offered_again_under_the_usual_prompts():
    source = await record()
    session, prompts = await rerun(source, *[Y] * 6, ACK, Y)
    assert (ran(session), session.ending, session.start.origin) == (STEPS, "finished", "rerun")
    assert [prompt.situation.warnings for prompt in prompts[:6]] == [()] * 6
    assert store.resolve("last") != source


async def test_auto_takes_one_approval_and_still_asks_for_the_check_and_the_last_input():
    session, prompts = await rerun(await record(), Y, ACK, Y, auto=True)
    assert [prompt.kind for prompt in prompts] == ["plan", "check", "action", "follow_up"]
    assert (ran(session), deciders(session)) == (STEPS, ["plan"] * 6 + ["operator"])


async def test_a_marked_step_asks_and_a_denial_ends_the_run():
    def mark_the_second(prompt):
        first, second, *rest = prompt.plan
        return Decision(Y, plan=(first, replace(second, marked=True), *rest))

    session, _ = await rerun(await record(), mark_the_second, N, auto=True)
    assert (ran(session), session.ending) == (STEPS[:1], "stopped")


async def test_auto_halts_at_a_difference_and_can_skip_or_hand_over(monkeypatch):
    source = await record()
    monkeypatch.setattr(practice, "SEARCH", practice.FIELDS["To"])
    session, prompts = await rerun(source, Y, Choice.SKIP, Choice.HAND_OVER, auto=True)
    assert prompts[1].situation.warnings == ("Its target looks different from the recording.",)
    assert ran(session) == []
    assert prompts[3].record.call.actions[0].type == "screenshot"
    sent = str(session.thread.history)
    assert 'Type "09:40"' in sent and "cua-image" not in sent


async def test_edits_and_steps_by_hand_are_part_of_the_plan():
    edit = Decision(Choice.EDIT, action=Type(text="Izmir"))
    by_hand = (Choice.PAUSE, Decision(Choice.GO_ON, "Pick a seat"))
    source = await record(Y, Y, edit, B, *by_hand)
    session, prompts = await rerun(source, Y, Y, Choice.GO_ON, auto=True)
    assert ran(session)[1] == 'Type "Izmir"'
    assert (prompts[2].kind, session.ending) == ("paused", "finished")
    assert "Pick a seat" in prompts[2].text


async def test_private_text_must_be_given_again():
    private = Decision(Choice.EDIT, private_text="Izmir")
    session, prompts = await rerun(await record(Y, Y, private, Y, B), Y, private, Y, auto=True)
    assert Y not in prompts[1].choices
    assert ran(session)[1] == "Type private text"


async def test_set_changes_typed_text_in_one_pass_or_fails():
    recording = opening.read(await record())
    steps = plan_of(recording, auto=True, changes={"Ank": "09:40", "09:40": "11:05"})
    assert (steps[1].action.text, steps[1].substituted) == ("09:40ara", ((0, 5),))
    assert (steps[3].action.text, steps[3].recorded_text) == ("11:05", "09:40")
    with pytest.raises(CuaError, match='No step types "Paris"'):
        plan_of(recording, auto=True, changes={"Paris": "Rome"})


async def test_changed_text_does_not_halt_the_rest_of_its_form():
    session, _ = await rerun(await record(), Y, auto=True, changes={"Ankara": "Izmir"})
    assert ran(session)[:5] == [step.replace("Ankara", "Izmir") for step in STEPS[:5]]


async def test_a_transcript_from_elsewhere_never_runs_unattended(tmp_path):
    folder = store.folder_of(await record()).rename(tmp_path / "from-a-colleague")
    with pytest.raises(CuaError, match="from elsewhere"):
        await rerun(str(folder), Y, auto=True)


async def test_a_resumed_rerun_returns_to_its_step():
    await rerun(await record(), Y, auto=True)
    operator = ScriptedOperator()
    session = await api.resume("last", operator)
    assert operator.prompts[0].kind == "check"
    assert ran(session) == STEPS[:6]
