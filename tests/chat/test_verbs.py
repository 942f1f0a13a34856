from dataclasses import replace

import pytest

from bot.chat.commands import Cog, handles
from bot.render import verbs
from bot.render.message import parse_press


def test_a_verb_declared_twice_is_an_error():
    with pytest.raises(TypeError, match="already"):

        class Again(verbs.Verb, word="as-called"):
            pass


async def test_every_verb_has_one_handler(bare):
    class Second(Cog):
        @handles(verbs.Draw)
        async def again(self, interaction, verb):
            pass

    unhandled = set(verbs.VERBS.values()) - bare.env.bot.handlers.keys()
    assert not unhandled, "give each a method with @handles, in the cog that it belongs to"
    with pytest.raises(TypeError, match="two handlers"):
        Second(bare.env.bot)


@pytest.mark.parametrize(
    ("posted", "verb"),
    [
        ("n1:act:1:2:3", verbs.OpenActForm(round=2, who=3)),
        ("n1:act:1:2:3@45/", verbs.OpenActForm(round=2, who=3)),
        ("n1:decline:1:2:3@45/45", verbs.PassCall(call=2, who=3)),
        ("n1:next:1:2:1", verbs.OpenNextRoundForm(round=2, end=1)),
        ("n1:rest:1:2", verbs.RestoreGrit(story=2)),
        ("n1:reveal:1:2", verbs.Reveal(action=2)),
        ("n1:retry:0:2:3", verbs.Retry(draft=2, choice=3)),
        ("n1:reopen:0:2", verbs.ReopenForm(draft=2)),
        ("n1:dismiss:1:2", verbs.Dismiss(call=2)),
    ],
)
def test_the_ids_of_format_2s_buttons(posted, verb):
    press = parse_press(posted)
    assert (verbs.read(press), str(press)) == (verb, posted)


@pytest.mark.parametrize(
    "word",
    [
        *("draw", "party", "defend", "parry", "turn", "pass", "acted", "tested", "swapped"),
        *("planned", "mend", "endure", "rally"),
    ],
)
def test_a_deleted_verbs_word_is_not_used_again(word):
    assert word not in verbs.VERBS, "buttons that were posted with it would do something else"


def test_ids_that_do_not_fit_their_verb_are_no_verb():
    assert verbs.read(parse_press("n1:as-called:1:2")) is None


@pytest.mark.parametrize(
    ("form", "at"),
    [
        (verbs.SaveSheet(10**7, 1, *[2**32] * 5), None),  # a sheet is in no scene
        (verbs.SubmitNextRound(10**7, 1, 99_999, 99_999, 10**7), (str(2**63),) * 2),
    ],
)
def test_each_opening_of_the_longest_forms_has_its_own_id_that_fits(form, at):
    press = replace(form.press(10**5), at=at)
    openings = {press.opening() for _ in range(5)}
    assert (len(openings), set(map(parse_press, openings))) == (5, {press})
    assert max(map(len, openings)) <= 100
