"""What a phone adds to typed text changes nothing, whatever the option."""

import re

import pytest

from bot.parse import phone

TYPED = [
    ("test", {"as_": "Ada", "skill": "Dodge -2"}),
    ("test", {"as_": "Ada", "skill": "Riding -2", "quality": "clubs"}),
    ("test", {"as_": "Ada", "skill": "Riding-2", "quality": "c"}),
    ("test", {"as_": "Ada", "skill": "expert", "quality": "Corpus"}),
    ("test", {"as_": "Ada", "skill": "level 2", "quality": "♣"}),
    ("test", {"as_": "me", "skill": "2", "quality": "club", "against": "narrator"}),
    ("test", {"as_": "Ada", "skill": "Dodge hearts", "against": "gm"}),
    ("test", {"as_": "Ada", "quality": "Dodge", "against": "the ghul"}),
    ("test", {"as_": "Ada", "skill": "Dodge", "against": "rank 3"}),
    ("call", {"who": "everyone", "skill": "untrained", "quality": "hearts"}),
    ("call", {"who": "everyone -Cora", "skill": "Riding", "quality": "any"}),
    ("call", {"who": "all but me", "skill": "Dodge, hearts"}),
    ("call", {"who": "Ada and me", "skill": "Dodge", "against": "Jean-Luc Jr"}),
    ("round", {"who": "the party", "against": "a thug", "defend": "Dodge, clubs"}),
    ("round", {"against": "Jean-Luc Jr", "defend": "spades"}),
    ("cancel", {"who": "everyone"}),
    ("cancel", {"who": "Basil #12"}),
    ("cancel", {"who": "#12"}),
    ("draw", {"call": "12", "as_": "Basil"}),
    ("condition", {"who": "everyone", "level": 1}),
    ("antagonist exit", {"name": "everyone"}),
    ("deck", {"who": "narrator"}),
    ("log", {"who": "me"}),
    ("odds", {"quality": "clubs", "rating": "J", "skill": "two"}),
    ("judge", {"quality": "d", "rating": "-6", "hand": "3-D 10-C"}),
    ("judge", {"quality": "d", "rating": "10", "hand": "3-D 10-C"}),
    ("table settings", {"remind_after": "2 days"}),
    ("table settings", {"remind_after": "off"}),
    ("table tokens", {"from_": "pool", "to": "Doom pool", "amount": 1}),
]
PHONES = [
    lambda text: text + ".",
    lambda text: text + ". ",
    lambda text: text.replace("-", "–"),
    lambda text: text.replace("-", "—") + "…",
    lambda text: text.replace("-", "−"),
]


async def outcome(p, attempt):
    """What an input did, which is then taken back. What a refusal quotes is left out."""
    before = await p.dump()
    p.rng.seed(1)
    answer = await attempt
    text = re.sub(r"“.*?”|\d{9,}", "", answer.text)
    if await p.dump() != before:
        await p.confirm(p.narrator, "undo")
    return answer.private, text


async def test_every_option_reads_as_if_it_were_typed_on_a_keyboard(p, fight):
    await p.join(p.narrator, "Self")
    await p.prepare("Jean-Luc Jr", 2)
    await p.do(p.narrator, "antagonist enter", name="the ghul")
    await p.do(p.narrator, "call", who="Basil, Cora", quality="clubs")
    number = str((await p.table()).calls[0].id)
    private = []
    for command, options in TYPED:
        fixed = {"name": "Cold"} if command == "condition" else {}
        options = {
            k: v.replace("12", number) if isinstance(v, str) else v for k, v in options.items()
        }
        wanted = await outcome(p, p.ask(p.narrator, command, **options, **fixed))
        private += [command] * wanted[0]
        for adds in PHONES:
            typed = {k: adds(v) if isinstance(v, str) else v for k, v in options.items()}
            assert await outcome(p, p.ask(p.narrator, command, **typed, **fixed)) == wanted, typed
    # Only the look-ups, and the inputs with a minus or a rank where none can go.
    assert private == ["test", "test", "test", "deck", "log", "odds", "judge", "judge"]


@pytest.mark.parametrize("adds", PHONES)
async def test_so_do_the_lines_of_the_narrators_form(p, fight, adds):
    await fight.open()
    await p.do(p.narrator, "condition", who="Ada", name="Wounded", level=3)
    attacks = "\n".join(
        map(adds, ["the ghul: everyone -Ada (Dodge)", "thug 1: nobody", "thug 2: -"])
    )
    board = await p.fill(
        p.narrator, await fight.next_form(), damage=adds("Ada: -1"), attacks=attacks
    )
    assert "**Ada** (Wounded 2) · to act\n" in board.text
    assert "→ Basil, Cora (Dodge)" in board.text


async def test_a_minus_after_a_skill_is_asked_about_and_a_new_name_is_kept_as_typed(p, fight):
    await p.refused(p.ada, "test", "a change to the cards drawn, or a level", skill="Dodge –2")
    assert "Mr–Ash Jr." in (await p.join(p.ada, "Mr–Ash Jr.")).text


@pytest.mark.parametrize(
    ("typed", "read"), [("...", "..."), ("1.5.", "1.5"), ("a .", "a"), ("", "")]
)
def test_only_a_closing_stop_is_dropped(typed, read):
    assert phone.without_stop(typed) == read
