import pytest
from simcord.preview._markdown import markdown_tokens

from tests.parlour import Answer

RATED = {"clubs": "6", "diamonds": "6", "hearts": "6", "spades": "6"}
REFUSALS = [
    ("ada", "test", {"quality": "clubs", "rank": 9999999}, "rank runs from 1 to 20"),
    ("ada", "test", {"quality": "clubs", "rank": 0}, "rank runs from 1 to 20"),
    ("ada", "test", {"quality": "clubs", "risk": 0}, "Risk runs from 1 to 5"),
    ("ada", "test", {"quality": "clubs", "extra": 99}, "extra cards"),
    ("ada", "test", {"quality": "clubs", "skill": "9"}, "level runs from 0 to 5"),
    ("ada", "test", {"quality": "clubs", "skill": "Lore"}, "no skill on that sheet"),
    ("ada", "test", {"quality": "clubs", "note": "x" * 301}, "300 characters"),
    ("ada", "test", {"quality": "clubs", "against": "ghul"}, "Add its `rank`"),
    ("ada", "test", {"quality": "clubs", "as_": "Basil"}, "Only Basil's player"),
    ("ada", "test", {"quality": "clubs", "as_": "Bazil"}, "Did you mean “Basil”"),
    ("ada", "test", {"quality": "corpse"}, "Did you mean “Corpus”"),
    ("ada", "test", {"quality": "{}{0}"}, "no Quality called “{}{0}”"),
    ("ada", "test", {"risk": 2}, "Which Quality"),
    ("ada", "test", {"skill": "\u0301" * 6000}, "`skill` can have 100 characters"),
    ("narrator", "test", {"quality": "clubs"}, "`/join`"),
    ("ada", "play", {}, "no open hand"),
    ("ada", "draw", {}, "Nobody has called on Ada"),
    ("ada", "fortune time", {"amount": 2}, "Add `borrow:1`"),
    ("ada", "fortune time", {"amount": -1}, "amount runs from 1"),
    ("ada", "fortune time", {"borrow": 2}, "too many to borrow"),
    ("ada", "fortune time", {"amount": 6, "borrow": 6}, "can lend 5"),
    ("ada", "fortune damage", {"name": "Bleeding"}, "no condition called"),
    ("ada", "grit damage", {}, "has 0 Grit"),
    ("ada", "foil", {"rank": 1}, "Only a narrator"),
    ("ada", "doom shuffle", {}, "Only a narrator"),
    ("ada", "story end", {}, "Only a narrator"),
    ("ada", "table export", {}, "Only a narrator"),
    ("ada", "table delete", {}, "Only a narrator"),
    ("ada", "table settings", {"base_cards": 3}, "Only a narrator"),
    ("ada", "undo", {}, "Only a narrator"),
    ("ada", "round", {}, "Only a narrator"),
    ("ada", "track", {"name": "Ritual"}, "Only a narrator"),
    ("ada", "test", {"quality": "clubs", "secret": True}, "Only a narrator"),
    ("ada", "table player", {"who": "Ada", "away": True}, "Only a narrator"),
    ("ada", "antagonist enter", {"name": "ghul"}, "Only a narrator"),
    ("ada", "fortune shuffle", {}, "deck is full"),
    ("narrator", "doom shuffle", {}, "deck is full"),
    ("narrator", "doom risk", {"who": "Ada"}, "Ada has no such called or open test"),
    ("narrator", "round", {"end": True}, "No round is open"),
    ("narrator", "round", {"defend": "clubs"}, "needs a foe"),
    ("narrator", "antagonist exit", {"name": "everyone"}, "Nobody is on stage"),
    ("ada", "call", {"who": "Basil", "quality": "clubs"}, "Only a narrator"),
    ("ada", "condition", {"who": "Basil", "name": "Cursed", "level": 1}, "Only Basil's player"),
    ("ada", "story start", {}, "already running"),
    ("ada", "story start", {"separate": True}, "Use it in a thread"),
    ("ada", "join", {"name": "ADA", **RATED}, "already here"),
    ("ada", "join", {"name": "basil", **RATED}, "cannot both be called"),
    ("ada", "join", {"name": " \u200b ", **RATED}, "cannot be blank"),
    ("ada", "join", {"name": "x" * 51, **RATED}, "50 characters"),
    ("ada", "join", {"name": "Eve", **RATED, "clubs": "15"}, "rating runs from 2 to 14"),
    ("ada", "join", {"name": "Eve", **RATED, "clubs": "lots"}, "not a rating"),
    (
        "ada",
        "judge",
        {"quality": "clubs", "rating": "6", "hand": "3D 3♦"},
        "3♦ is in the hand twice",
    ),
    ("ada", "judge", {"quality": "clubs", "rating": "6", "hand": "3D, 1X"}, "“1x” in the hand"),
    ("narrator", "doom survival", {"amount": 4}, "Doom holds 3"),
    ("narrator", "doom risk", {}, "there is none here"),
    ("narrator", "call", {"who": "everyone", "quality": "clubs", "doom": 2}, "this costs 6"),
    ("narrator", "call", {"who": "Ada, Zed", "quality": "clubs"}, "no protagonist called “Zed”"),
    ("narrator", "cancel", {"who": "Ada"}, "no such test"),
    ("narrator", "table tokens", {"from_": "Ada", "to": "pool", "amount": 2}, "`from` holds 1"),
    ("narrator", "table settings", {"remind_after": "soon"}, "not a whole number of hours"),
    ("narrator", "table settings", {"hearts": "Clubs"}, "is another suit"),
    ("narrator", "antagonist add", {"name": "ghul", "rank": 9999999}, "rank runs from 1 to 20"),
]


async def test_refusals_are_private_name_the_cause_and_change_nothing(p):
    for who, command, options, saying in REFUSALS:
        await p.unchanged(p.unchecked(getattr(p, who), command, **options), saying)


async def test_no_table_and_no_story(p):
    elsewhere = p.guild.create_text_channel("elsewhere")
    await p.refused(p.ada, "status", f"You play at <#{p.channel.id}>", at=elsewhere)
    await p.confirm(p.narrator, "story end")
    for command in ("test", "fortune time", "fortune shuffle", "grit damage", "deck"):
        await p.refused(p.ada, command, "No story is running")
    await p.refused(p.ada, "story start", "Only a narrator")
    assert "sheet is saved" in (await p.edit(p.ada, skills="Lore 1")).text


async def test_a_dm(bare):
    async def dm(command, **options):
        return Answer(bare.env, await bare.ada.user.slash(command, **options))

    for command in ("story start", "test", "status", "my turns", "my away", "table export"):
        await bare.unchanged(dm(command), "not DMs")
    await bare.unchanged(dm("help"), "/story start")
    await bare.unchanged(dm("odds", quality="clubs", rating="6", skill="2"), "Win 96%")
    await bare.unchanged(dm("judge", quality="clubs", rating="6", hand="2c"), "succeeds")


def rendered(node):
    """The text of simcord's parse of a message, and the kinds of markup in it."""
    if isinstance(node, list):
        parts = [rendered(each) for each in node]
        return "".join(text for text, _ in parts), {kind for _, kinds in parts for kind in kinds}
    text, kinds = rendered(node.get("children", []))
    return node.get("content", "") + text, kinds | {node["type"]}


@pytest.mark.parametrize(
    "typed",
    [
        "@everyone <@&123> <@456> <#789>",
        "**b** __u__ ~~s~~ ||p|| `c` \\",
        "[x](https://example.com) https://example.com",
        "# heading",
        "- list",
        "1. list",
        "> “quote” 'o' \"q\" &amp; <t:1:R>",
        "🦇 👩‍👩‍👧",
        "עדה بنت 7",
    ],
)
async def test_names_and_notes_show_as_typed(p, typed):
    await p.join(p.ada, typed)
    answer = await p.do(p.ada, "fortune time", note=typed)
    text, kinds = rendered(markdown_tokens(answer.text))
    assert text.count(typed) == 3  # the note, the deed and the footer
    assert kinds <= {"text", "paragraph", "inline", "em_open", "em_close", "subtext", "break"}
    assert not answer.pings
    assert not answer.posted.mention_everyone
    assert typed in await p.suggested(p.ada, "play", "as")
    assert typed in (await p.ask(p.narrator, "table export")).file(".txt").decode()
