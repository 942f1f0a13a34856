import pytest

from cogs.ui import buttons, verbs
from cogs.ui.declare import Cog, pressed


def test_a_verb_declared_twice_is_an_error():
    with pytest.raises(TypeError, match="already"):

        class Again(verbs.Verb, word="draw"):
            pass


async def test_every_verb_has_one_handler(bare):
    class Second(Cog):
        @pressed(verbs.Draw)
        async def again(self, interaction):
            pass

    assert bare.env.bot.presses.keys() == verbs.VERBS.keys()
    with pytest.raises(TypeError, match="two handlers"):
        Second(bare.env.bot)


@pytest.mark.parametrize(
    ("posted", "verb"),
    [
        ("n1:act:1:2:3", verbs.Act(round=2, who=3)),
        ("n1:acted:1:2:3@45/", verbs.Acted(round=2, who=3)),
        ("n1:again:1:2:3", verbs.SameAgain(round=2, who=3)),
        ("n1:pass:1:2:3", verbs.Pass(round=2, who=3)),
        ("n1:defend:1:2:3:1@45/45", verbs.Defend(round=2, who=3, play=1)),
        ("n1:next:1:2:1", verbs.MoveOn(round=2, end=1)),
        ("n1:marked:1:2:1", verbs.MovedOn(round=2, end=1)),
        ("n1:endure:1:2:3", verbs.ReduceByGrit(who=2, revision=3)),
        ("n1:wounds:1", verbs.Wounds()),
        ("n1:rest:1:2", verbs.RestoreGrit(story=2)),
        ("n1:reveal:1:2", verbs.Reveal(action=2)),
        ("n1:retry:0:2:3", verbs.Retry(draft=2, mend=3)),
        ("n1:reopen:0:2", verbs.Reopen(draft=2)),
        ("n1:bring:1:2:3", verbs.Bring(source=2, character=3)),
        ("n1:dismiss:1:2", verbs.Dismiss(call=2)),
    ],
)
def test_the_ids_of_format_2s_buttons(posted, verb):
    press = buttons.parse(posted)
    assert (verbs.read(press), str(press)) == (verb, posted)


def test_ids_that_do_not_fit_their_verb_are_no_verb():
    assert verbs.read(buttons.parse("n1:draw:1:2")) is None
