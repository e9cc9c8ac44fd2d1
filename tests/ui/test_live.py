from cua_tui.core.actions import Click, Type
from tests.support.wire import SCREENSHOT, check, click, computer, say, type_text
from tests.ui.harness import Stand, running


async def test_a_task_runs_to_its_answer_one_approval_at_a_time():
    call = computer(click(100, 100), type_text("Ankara"), checks=[check()])
    stand = Stand(computer(SCREENSHOT), call, say("Booked."), fresh=True, label="Scripted model")
    async with running(stand) as hands:
        await hands.see("Would be sent", "g grants looking", "Scripted model")
        await hands.answer("y")
        await hands.answer("!", "check")
        await hands.answer("y", index=0)
        await hands.see('▸ 2 Type "Ankara"  → Tickets · Firefox')
        assert stand.performed == []
        await hands.answer("y", index=1)
        await hands.see("Booked.", "DONE", "12k tokens · ~$0.03")
        assert stand.performed == [Click(x=100, y=100), Type(text="Ankara")]
        await hands.press("ctrl+q")
    result = hands.app.return_value
    assert (result.ending, result.session_id, result.answer) == ("finished", "s1", "Booked.")
    assert stand.left == 1
