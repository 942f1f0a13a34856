"""A name means the same in every option, form and suggestion."""

import pytest

from tests.fight import field

CRANE, DOCTOR = "Dr Crane", "the Plague Doctor"
PLURALS = [
    ("a wolf", "wolves", "wolf"),
    ("a witch", "Witches", "witch"),
    ("a harpy", "harpies", "harpy"),
    ("a fishwife", "fishwives", "fishwife"),
    ("a watchman", "watchmen", "watchman"),
    ("Sister of Mercy", "Sisters of Mercy", "Sister of Mercy"),
    ("a man-at-arms", "men-at-arms", "man-at-arms"),
    ("a hound of hell", "hounds of hell", "hound of hell"),
    ("a cloak and dagger", "cloaks and dagger", "cloak and dagger"),
]


async def staged(p):
    return (await p.suggested(p.ada, "test", "against"))[1:]


async def levels(p, condition):
    table = await p.table()
    found = ((each, each.condition(condition)) for each in (*table.seated, *table.antagonists))
    return {
        getattr(who, "seen_as", lambda who=who: who.name)(): had.level for who, had in found if had
    }


async def enter(p, name, **options):
    await p.ask(p.narrator, "antagonist enter", name=name, **options)


@pytest.mark.parametrize(("name", "plural", "stem"), PLURALS)
async def test_the_plural_that_made_copies_names_them_everywhere(p, fight, name, plural, stem):
    await p.prepare(name, 2)
    await fight.open(f"2 {plural}: Ada (Dodge)")
    copies = [f"{stem} 1", f"{stem} 2"]
    assert await staged(p) == copies
    await p.do(p.narrator, "condition", who=f"Ada, {plural}", name="Cut", add=1)
    await p.fill(p.narrator, await fight.next_form(), damage=f"{plural}: 1 Cut")
    assert await levels(p, "Cut") == {"Ada": 1, copies[0]: 2, copies[1]: 2}
    await p.fill(p.narrator, await fight.next_form(), attacks=f"{plural}: Basil (Dodge)")
    assert fight.newest.content.count("→ Basil") >= 1
    assert await p.suggested(p.narrator, "antagonist exit", "name") == [
        "everyone",
        f"every {stem}",
        *copies,
    ]
    await p.do(p.narrator, "round", against=f"every {stem}")
    await p.do(p.narrator, "antagonist exit", name=plural)
    assert await staged(p) == []


async def test_a_plural_that_cannot_be_read_is_asked_about(p, fight):
    await p.prepare("a succubus", 2)
    asked = await p.unchanged(fight.open("2 succubi: Ada (Dodge)"), "Did you mean “a succubus”")
    await p.press(p.narrator, asked, "a succubus")
    assert await staged(p) == ["succubus 1", "succubus 2"]
    asked = await p.refused(
        p.narrator, "condition", "Did you mean", who="succubi", name="Cut", add=1
    )
    assert "not been told" not in asked.text
    await p.press(p.narrator, asked, "every succubus")
    assert await levels(p, "Cut") == {"succubus 1": 1, "succubus 2": 1}


async def test_one_on_stage_as_himself_and_in_disguise_is_asked_about_everywhere(p, fight):
    await p.prepare(CRANE, 4)
    await enter(p, CRANE)
    await enter(p, CRANE, as_=DOCTOR)
    cut = {"who": CRANE, "name": "Cut", "add": 1}
    asked = await p.refused(p.narrator, "condition", "Which one", **cut)
    await p.press(p.narrator, asked, DOCTOR)
    form = await p.ask(p.narrator, "round", plan=True)
    await p.fill(p.narrator, form)
    form = await fight.next_form()
    assert f"={CRANE}: 0" in field(form, "Damage")
    asked = await p.unchanged(p.fill(p.narrator, form, damage=f"{CRANE}: 2 Cut"), "Which one")
    await p.press(p.narrator, asked, CRANE)
    assert await levels(p, "Cut") == {CRANE: 2, DOCTOR: 1}
    attack = p.fill(p.narrator, await fight.next_form(), attacks=f"{CRANE}: Ada (Dodge)")
    board = await p.press(p.narrator, await p.unchanged(attack, "Which one"), DOCTOR)
    assert f"**{DOCTOR}** (rank 4, Cut 1) → Ada" in board.text


async def test_a_number_in_two_disguises_is_asked_about(p):
    await p.prepare("a wight", 2)
    await enter(p, "a wight", as_="a nun", count=2)
    await enter(p, "a wight", as_="a monk", count=2)
    asked = await p.refused(p.narrator, "condition", "Which one", who="wight 1", name="Cut", add=1)
    assert asked.labels == ["nun 1", "monk 1"]
    await p.press(p.narrator, asked, "monk 1")
    assert await levels(p, "Cut") == {"monk 1": 1}


@pytest.mark.parametrize("typed", ["thugs", "thug", "a thug", "thgu", "thugg"])
async def test_no_refusal_calls_those_on_the_board_a_secret(p, fight, typed):
    await fight.open("2 thugs: nobody")
    asked = await p.refused(p.narrator, "call", "", who="Ada", quality="clubs", against=typed)
    assert "told" not in asked.text
    assert not [label for label in asked.labels if "Reveal" in label]
    assert "thug 2" in asked.labels


@pytest.mark.parametrize(
    ("command", "options", "saying"),
    [
        ("call", {"who": "Ada", "quality": "clubs", "against": "Basil"}, "Basil is a protagonist"),
        ("round", {"against": "the ghul, basil"}, "Basil is a protagonist"),
        ("antagonist enter", {"name": "Ada"}, "Ada is a protagonist"),
        ("antagonist edit", {"name": "Ada"}, "Ada is a protagonist"),
        ("antagonist exit", {"name": "the ghul"}, "not on stage"),
        ("call", {"who": "the ghul", "quality": "clubs"}, "the ghul is an antagonist"),
        ("condition", {"who": "Cora", "name": "Cut", "add": 1}, "has left the table"),
    ],
)
async def test_a_refusal_says_who_else_was_named(p, fight, command, options, saying):
    await p.do(p.cora, "leave")
    asked = await p.refused(p.narrator, command, saying, **options)
    assert "on file" not in asked.text + str(asked.labels)


@pytest.mark.parametrize(
    "who",
    ["Ada、Basil", "Ada，Basil", "Ａｄａ； Basil。", "everyone，but Cora", "all（except Cora）"],
)
async def test_a_list_from_an_east_asian_keyboard_reads_as_any_other(p, who):
    call = await p.do(p.narrator, "call", who=who, quality="clubs")
    assert call.pings == {p.ada.id, p.basil.id}


@pytest.mark.parametrize("change", [{"level": 0}, {"add": -1}])
async def test_healing_everyone_heals_those_who_are_hurt(p, change):
    await p.do(p.narrator, "condition", who="Basil", name="Wounded", level=1)
    await p.do(p.narrator, "condition", who="everyone", name="wounded", **change)
    assert await levels(p, "Wounded") == {}
    await p.refused(p.narrator, "condition", "no condition", who="all", name="Wounded", **change)


async def test_an_edit_reaches_the_copies_and_keeps_what_is_their_own(p, fight):
    await enter(p, "a thug", count=2)
    await p.submit(p.narrator, await p.ask(p.narrator, "antagonist edit", name="thug 2"), last="5")
    form = await p.ask(p.narrator, "antagonist edit", name="a thug")
    assert "face it as it was" in (await p.submit(p.narrator, form, gifts="Cosh 1")).text
    copies = [each.sheet for each in (await p.table()).antagonists if each.copy]
    assert [(x.name, x.rank, x.gifts[0].name) for x in copies] == [
        ("thug 1", 1, "Cosh"),
        ("thug 2", 5, "Cosh"),
    ]
    await p.submit(p.narrator, await p.ask(p.narrator, "antagonist edit", name="thug"), last="7")
    call = await p.do(p.narrator, "call", who="Ada", quality="clubs", against="thug 1")
    assert "rank 7" in call.text


async def test_an_old_less_damage_button_brings_nobody_back(p, fight):
    hurt = await p.do(p.narrator, "condition", who="the ghul", name="Burnt", level=2)
    spend = await p.press(p.narrator, hurt, "Spend")
    await p.do(p.narrator, "antagonist exit", name="the ghul")
    await p.unchanged(p.press(p.narrator, spend, "Less damage: the ghul"), "cannot be bought now")


async def test_a_name_on_both_sides_is_asked_about(p):
    await p.prepare("Ada", 2)
    await enter(p, "Ada")
    asked = await p.refused(p.narrator, "condition", "Which one", who="Ada", name="Cut", add=1)
    await p.press(p.narrator, asked, "Ada (antagonist)")
    assert (await p.table()).antagonists[0].condition("Cut")


async def test_each_suggestion_names_someone_at_once(p, fight):
    await p.prepare(CRANE, 4)
    await p.prepare("Basil", 2)
    for name, options in ((CRANE, {}), (CRANE, {"as_": DOCTOR}), ("a thug", {"count": 2})):
        await enter(p, name, **options)
    await enter(p, "Basil")
    suggested = await p.suggested(p.narrator, "condition", "who")
    assert len(suggested) == 10
    for who in suggested:
        await p.ask(p.narrator, "condition", who=who, name="Cut", add=1)
    table = await p.table()
    assert [x.name for x in (*table.seated, *table.antagonists) if not x.conditions] == ["a thug"]


async def test_each_line_with_a_count_brings_its_own_copies(p, fight):
    board = await fight.open("2 thugs: Ada (Dodge)\n2 more thugs: Basil")
    assert await staged(p) == [f"thug {n}" for n in range(1, 5)]
    assert len((await p.table()).awaited) == 4, board.text


async def test_a_choice_corrects_only_the_line_that_was_asked_about(p, fight):
    await fight.open("2 thugs: nobody")
    form = await fight.next_form()
    attempt = p.fill(p.narrator, form, attacks="thug 1: Ada (Dodge)\nthug: Basil", note="A thug")
    board = await p.press(p.narrator, await p.unchanged(attempt, "Which one"), "thug 2")
    assert ("**thug 2** (rank 1) → Basil" in board.text, "A thug”" in board.text) == (True, True)


async def test_a_track_and_a_foe_of_one_name_are_asked_about(p, fight):
    await fight.open("the ghul: nobody")
    await p.do(p.narrator, "track", name="the ghul")
    attempt = p.fill(p.narrator, await fight.next_form(), damage="ghul: 2")
    await p.press(p.narrator, await p.unchanged(attempt, "could be"), "(antagonist)")
    assert await levels(p, "Wounded") == {"the ghul": 2}


async def test_a_foe_with_a_comma_in_its_name_is_one_foe(p, fight):
    await p.prepare("鬼、王", 2)
    assert "→ Ada" in (await fight.open("鬼、王: Ada (Dodge)")).text


@pytest.mark.parametrize("typed", ["Dodge，hearts", "Dodge、hearts", "Dodge（hearts）"])
async def test_a_skill_and_its_quality_may_have_wide_punctuation(p, fight, typed):
    await p.do(p.narrator, "round", against="the ghul", defend=typed, who="Ada")
    await p.do(p.narrator, "call", who="Basil", skill=typed)
    asks = {(test.ask.skill, test.ask.suit) for test in (await p.table()).awaited}
    assert asks == {("Dodge", "hearts")}


async def test_me_is_never_short_for_a_foe(p):
    await p.prepare("Medusa", 2, gifts="Stare 1")
    await enter(p, "Medusa")
    await p.refused(p.narrator, "condition", "no protagonist", who="me", name="Cut", add=1)
    assert await p.suggested(p.narrator, "doom gift", "name", who="me") == []


@pytest.mark.parametrize(
    "typed",
    [
        "everyone but Crane",
        "all（except Crane）",
        "all but the werewolves",
        "three werewolves",
        "every werewolf",
        "crane (antagonist)",
    ],
)
async def test_a_true_name_is_kept_out_of_sight_however_it_is_listed(p, typed):
    for name, worn, count in ((CRANE, DOCTOR, {}), ("a werewolf", "a monk", {"count": 3})):
        await p.prepare(name, 2)
        await enter(p, name, as_=worn, **count)
    await p.apart(p.narrator, "antagonist exit", name=typed)


async def test_renamed_copies_wear_their_old_name(p, fight):
    await p.prepare("a monk", 2)
    await fight.open("2 monks: Ada (Dodge)")
    form = await p.ask(p.narrator, "antagonist edit", name="a monk")
    await p.submit(p.narrator, form, name="a vampire")
    for line in ("2 more vampires: nobody", "1 more monk: nobody"):
        await p.fill(p.narrator, await fight.next_form(), attacks=line)
    assert await staged(p) == [f"monk {n}" for n in range(1, 6)]
    await p.press(p.narrator, await p.ask(p.narrator, "antagonist list"), "Unmask every monk")
    await p.ask(p.narrator, "condition", who="monks", name="Cut", add=1)
    assert await levels(p, "Cut") == {f"vampire {n}": 1 for n in range(1, 6)}


async def test_a_renaming_that_is_put_back_leaves_no_disguise(p, fight):
    await fight.open("2 thugs: nobody")
    for old, new in (("a thug", "a thog"), ("a thog", "the thug")):
        await p.submit(p.narrator, await p.ask(p.narrator, "antagonist edit", name=old), name=new)
    assert not (await p.ask(p.narrator, "antagonist list")).labels


@pytest.mark.parametrize(
    "typed", ["all thugs", "thug leader", "cult ghul", "thug 2 and 3", "Ada 2", "thug 4"]
)
async def test_a_phrase_is_never_taken_for_several_people(p, fight, typed):
    await p.join(p.ada, "Allan")
    await p.prepare("the cult leader", 2)
    await p.prepare("a wolf", 2)
    await fight.open("2 thugs, 3 wolves, the cult leader, the ghul: nobody")
    await p.refused(p.narrator, "condition", "There is no", who=typed, name="Cut", add=1)
    attempt = p.fill(p.narrator, await fight.next_form(), damage=f"{typed}: 1")
    assert "Ada" not in (await p.unchanged(attempt, "There is no")).labels


@pytest.mark.parametrize(("name", "plural"), [("Rats", "rats"), ("a sheep", "sheep")])
async def test_a_plural_with_no_ending_is_read_by_its_count_or_asked_about(p, fight, name, plural):
    await p.prepare(name, 1)
    await fight.open(f"3 {plural}: Ada (Dodge)")
    form = await fight.next_form()
    await p.fill(p.narrator, form, attacks=f"3 {plural}: Cora", damage=f"every {plural}: 1")
    asked = await p.refused(p.narrator, "condition", "Which", who=plural, name="Wounded", add=1)
    await p.press(p.narrator, asked, "every")
    assert list((await levels(p, "Wounded")).values()) == [2, 2, 2]


async def test_an_equals_sign_never_falls_back_on_the_disguise(p, fight):
    await p.prepare(CRANE, 4)
    await enter(p, CRANE)
    await enter(p, CRANE, as_=DOCTOR)
    await fight.open(f"={CRANE}, {DOCTOR}: nobody")
    await p.ask(p.narrator, "antagonist exit", name=f"={CRANE}")
    attempt = p.fill(p.narrator, await fight.next_form(), damage=f"={CRANE}: 2")
    await p.unchanged(attempt, "not on stage")


@pytest.mark.parametrize(("answer", "count"), [("Those on stage", 2), ("New ones", 4)])
async def test_a_new_fight_asks_about_copies_left_hurt_by_the_last(p, fight, answer, count):
    await fight.open("2 thugs: nobody")
    await p.do(p.narrator, "condition", who="thug 1", name="Wounded", level=1)
    await p.do(p.narrator, "round", end=True)
    asked = await p.unchanged(fight.open("2 thugs: Ada (Dodge)"), "or new ones")
    board = await p.press(p.narrator, asked, answer)
    assert (len(await staged(p)), "Wounded" in board.text) == (count, count == 2)


async def test_a_name_with_and_in_it_is_found_in_a_list(p, fight):
    await p.prepare("Punch and Judy", 2)
    await p.do(p.narrator, "round", against="the ghul and Punch and Judy")
    assert await staged(p) == ["Punch and Judy", "the ghul"]


async def test_a_choice_never_drops_a_defence(p, fight):
    attempt = fight.open("the ghul: Ada (Dodge), Basil (Weaponry)")
    assert (await p.unchanged(attempt, "brackets")).labels == ["Back to my form"]


async def test_a_reopened_form_passes_over_a_copy_that_has_left(p, fight):
    await fight.open("2 thugs: nobody")
    form = await fight.next_form()
    await p.do(p.narrator, "antagonist exit", name="thug 2")
    refusal = await p.unchanged(p.fill(p.narrator, form), "The round changed")
    again = await p.press(p.narrator, refusal, "Back to my form")
    assert "Round 2" in (await p.fill(p.narrator, again)).text
