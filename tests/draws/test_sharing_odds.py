"""Share works an answer out afresh from its button's ids, and must come to the same one."""

ODDS = [
    {"quality": "clubs", "rank": 1},
    {"skill": "Lore", "rank": 2},
    {"skill": "Lore 0", "rank": 2},
    {"skill": "Lore 1", "rank": 2},
    {"skill": "Lore 5", "extra": -4, "rank": 2},
    {"quality": "spades", "skill": "0", "rank": 1},
    {"quality": "diamonds", "skill": "2", "extra": 1, "risk": 3, "rank": 2},
    {"quality": "spades", "skill": "Rowing", "rating": "Q", "against": "the ghul"},
    {"skill": "Lore", "against": "the ghul", "rank": 1},
    {"quality": "hearts", "as_": "Basil", "rank": 1},
    {"quality": "clubs", "extra": -1, "against": "narrator"},
    {"quality": "clubs", "extra": -1},
]


async def assert_shared_alike(p, person, command, options):
    private = await p.ask(person, command, **options)
    shared = await p.press(person, private, "Share")
    assert (private.private, shared.private) == (True, False), options
    assert shared.text == private.text, options
    return shared.text


async def test_shared_odds_are_the_private_ones(p):
    await p.do(p.narrator, "table settings", pictures=False)
    await p.edit(p.ada, skills="Lore 3 hearts\nRowing 1")
    await p.prepare("the ghul", 3)
    await p.do(p.narrator, "antagonist enter", name="the ghul")
    await p.do(p.ada, "test", quality="clubs", rank=2, play="keep-fortune")  # thins both decks
    answers = {await assert_shared_alike(p, p.ada, "odds", options) for options in ODDS}
    assert len(answers) == len(ODDS)


async def test_odds_and_judged_hands_are_shared_with_no_table(bare):
    odds = {"quality": "hearts", "rating": "9", "skill": "1", "risk": 2, "rank": 4}
    assert "3 cards" in await assert_shared_alike(bare, bare.ada, "odds", odds)
    hand = {"quality": "spades", "rating": "9", "hand": "3S 7S 10C"}
    for more in ({}, {"foils": "2S 8C KD", "bought": 1, "risk": 2}):
        assert "7♠" in await assert_shared_alike(bare, bare.ada, "judge", hand | more)
