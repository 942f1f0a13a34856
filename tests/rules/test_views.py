"""What each viewer knows of a table and of its log."""

from dataclasses import fields, replace

import pytest

from bot.rules import events as e
from bot.rules.cards import Suit
from bot.rules.hands import Ask, Stage, Test
from bot.rules.record import Entry
from bot.rules.scenes import Call, Round, Track
from bot.rules.sheets import Antagonist, Condition, Gift, Protagonist, Sheet, Sighting, Skill
from bot.rules.table import Story, Table
from bot.rules.views import NO_TABLE, Viewer, all_seen, public_order, seen, view

CELLAR, ATTIC = "41", "42"
NARRATOR, PLAYER, ANYONE = Viewer("100"), Viewer("1"), Viewer()
IN_CELLAR, IN_ATTIC = Viewer("1", CELLAR), Viewer("1", ATTIC)

# One antagonist: as it is now, as it was last used, and as players were told of it.
TRUE = Sheet("Holt", (9, 8, 7, 6), (Skill("Poison", 4),), (Gift("Honeyed lie", 2),), rank=9)
FACED = replace(TRUE, rank=7)
SHOWN = Sheet("a masked man", rank=7)
MASKED = Sighting(FACED, SHOWN, masked=True)


def holt(*sightings, **fields):
    known = any(each.room == "" for each in sightings)
    return Antagonist(5, TRUE, known=known, seen=sightings, **fields)


def foe(id, name, shown=None, room="", original=0):
    sighting = Sighting(Sheet(name, rank=1), Sheet(shown or name), room)
    return Antagonist(id, sighting.faced, known=not room, seen=(sighting,), original=original)


def table(*antagonists, story=None):
    ada = Protagonist(2, Sheet("Ada", (6, 6, 6, 6)), player="1")
    return Table(("100",), protagonists=(ada,), antagonists=antagonists, story=story)


def met(antagonist, viewer):
    return view(table(antagonist), viewer).antagonist(antagonist.id)


def as_table(known):
    return Table(*(getattr(known, field.name) for field in fields(Table)))


# Viewers


def test_only_a_tables_own_narrators_narrate():
    assert [each.narrates(table()) for each in (NARRATOR, PLAYER, ANYONE)] == [True, False, False]
    assert not NARRATOR.narrates(NO_TABLE)


@pytest.mark.parametrize(
    ("viewer", "heard"), [(PLAYER, [""]), (NARRATOR, [""]), (IN_CELLAR, ["", CELLAR])]
)
def test_a_viewer_hears_the_open_and_their_own_room(viewer, heard):
    assert [room for room in ("", CELLAR, ATTIC, None) if viewer.hears(room)] == heard


# Antagonists


@pytest.mark.parametrize("viewer", [PLAYER, ANYONE, IN_CELLAR])
def test_players_do_not_know_of_one_that_is_only_prepared(viewer):
    assert as_table(view(table(holt()), viewer)) == table()


def test_a_player_has_only_what_was_shown():
    hurt = (Condition("Burnt", 2, 9),)
    known = met(holt(MASKED, conditions=hurt), PLAYER)
    assert known.sheet == SHOWN
    assert [(each.faced, each.shown, each.masked) for each in known.seen] == [(SHOWN, SHOWN, False)]
    assert (known.id, known.known, known.conditions) == (5, True, hurt)


def test_a_player_cannot_tell_a_mask_from_a_true_name():
    unmasked = Antagonist(5, SHOWN, known=True, seen=(Sighting(SHOWN, SHOWN),))
    assert view(table(holt(MASKED)), PLAYER) == view(table(unmasked), PLAYER)


def test_a_narrator_has_the_true_sheet_and_the_mask():
    assert met(holt(MASKED), NARRATOR) == holt(MASKED)
    assert met(holt(), NARRATOR) == holt()


def test_one_met_in_a_room_is_known_only_there():
    below = holt(replace(MASKED, room=CELLAR))
    assert (met(below, PLAYER), met(below, IN_ATTIC)) == (None, None)
    assert met(below, IN_CELLAR) == met(holt(MASKED), PLAYER)


def test_a_narrator_sees_it_as_met_or_not_by_the_room_that_they_are_in():
    below = holt(replace(MASKED, room=CELLAR))
    assert met(below, NARRATOR).sighting() is None
    assert met(below, NARRATOR).name_on_arrival == MASKED.shown.name
    assert met(below, Viewer("100", CELLAR)) == holt(MASKED)


@pytest.mark.parametrize("person", ["1", "100"])
@pytest.mark.parametrize(
    ("room", "name"), [("", "a masked man"), (ATTIC, "a masked man"), (CELLAR, "Holt")]
)
def test_a_view_has_one_sighting_the_rooms_own_or_else_the_open_one(person, room, name):
    both = holt(MASKED, Sighting(FACED, Sheet("Holt"), CELLAR))
    (sighting,) = met(both, Viewer(person, room)).seen
    assert (sighting.shown.name, sighting.room) == (name, "")


def test_an_original_that_left_is_still_known():
    known = met(holt(replace(MASKED, on_stage=False)), PLAYER)
    assert (known.name, known.on_stage()) == ("a masked man", False)


def test_a_copy_that_left_is_gone_for_players_where_it_left():
    copy = holt(replace(MASKED, on_stage=False), replace(MASKED, room=CELLAR), original=4)
    assert (met(copy, PLAYER), met(copy, IN_ATTIC)) == (None, None)
    assert met(copy, IN_CELLAR).on_stage()
    assert not met(copy, NARRATOR).on_stage()


CAST = (
    foe(3, "the wolf"),
    foe(4, "Zealot", shown="a monk"),
    foe(9, "thug 10", original=6),
    foe(8, "thug 9", original=6),
    foe(7, "Abbot", shown="the stranger"),
)


def test_the_public_order_is_by_shown_name_and_then_copies_as_they_entered():
    assert [each.id for each in sorted(CAST, key=public_order)] == [4, 7, 3, 8, 9]


def test_only_a_narrator_has_the_order_of_preparation():
    assert [each.id for each in view(table(*CAST), PLAYER).antagonists] == [4, 7, 3, 8, 9]
    assert view(table(*CAST), NARRATOR).antagonists == CAST


# The story


def called(room):
    return Test(7, 2, Ask(Suit.CLUBS), Stage.CALLED, "1", 7, room=room)


IN_A_ROOM = {
    "tests": called,
    "calls": lambda room: Call(7, "100", "1", room, ()),
    "rounds": lambda room: Round(7, 1, "100", "1", room, ()),
    "tracks": lambda room: Track("Ritual", room=room),
}


@pytest.mark.parametrize("kind", IN_A_ROOM)
@pytest.mark.parametrize(
    ("viewer", "rooms"),
    [
        (PLAYER, [""]),
        (IN_CELLAR, [CELLAR, ""]),
        (Viewer("", ATTIC), ["", ATTIC]),
        (NARRATOR, [CELLAR, "", ATTIC]),
    ],
)
def test_what_is_in_a_room_shows_there_and_to_narrators(kind, viewer, rooms):
    def holding(rooms):
        return table(story=Story(1, "The Ghul", 4, 2, **{kind: tuple(map(IN_A_ROOM[kind], rooms))}))

    assert as_table(view(holding([CELLAR, "", ATTIC]), viewer)) == holding(rooms)


@pytest.mark.parametrize("story", [None, Story(1, tests=(called(""),))])
def test_a_table_with_no_secret_is_the_same_to_all(story):
    plain = table(story=story)
    assert [as_table(view(plain, each)) for each in (NARRATOR, PLAYER, IN_CELLAR)] == [plain] * 3


# The log

PASSED, FELL, PREPARED = e.Passed(2), e.DoomFell(1, 9), e.Prepared("Holt", "added")
ENTERED = e.Entered(("a masked man",), 7)


def entry(*events, id=7, room="", undone=False):
    return Entry(id, "100", "50", "51", "52", 1234, "Psst", undone, events, room, "53", "54")


def bare(*events, id=7, undone=False):
    """With no word of who, where or why."""
    return Entry(id, "", "50", "", "", 1234, "", undone, events, "")


@pytest.mark.parametrize(
    "whole", [entry(PREPARED), entry(PASSED, room=CELLAR), entry(ENTERED, undone=True)]
)
def test_a_narrator_sees_every_entry_whole(whole):
    assert seen(table(), whole, NARRATOR) == whole


@pytest.mark.parametrize("viewer", [NARRATOR, PLAYER])
def test_an_entry_that_only_holds_a_number_is_seen_by_nobody(viewer):
    assert seen(table(), entry(), viewer) is None


@pytest.mark.parametrize("secret", [PREPARED, e.SecretlyTested(called("")), e.Undone(3, True)])
@pytest.mark.parametrize("room", ["", CELLAR])
def test_a_player_does_not_learn_that_a_secret_action_happened(secret, room):
    assert seen(table(), entry(secret, room=room), IN_CELLAR) is None


@pytest.mark.parametrize(
    ("room", "viewer"), [("", PLAYER), ("", IN_CELLAR), (CELLAR, IN_CELLAR), (None, PLAYER)]
)
def test_an_action_within_hearing_is_seen_less_its_secrets(room, viewer):
    plain = entry(PASSED, FELL, room=room)
    assert seen(table(), plain, viewer) == plain
    assert seen(table(), entry(PASSED, PREPARED, FELL, room=room), viewer) == plain


@pytest.mark.parametrize("viewer", [PLAYER, IN_ATTIC])
def test_of_another_room_only_what_belongs_to_the_whole_table_is_left(viewer):
    assert seen(table(), entry(PASSED, room=CELLAR), viewer) == bare()
    assert seen(table(), entry(PASSED, FELL, room=CELLAR), viewer) == bare(FELL)


def test_an_action_from_the_open_on_a_private_test_is_private():
    cancelled = entry(e.Tested(called(CELLAR)))
    assert seen(table(), cancelled, PLAYER) == bare()
    assert seen(table(), cancelled, IN_CELLAR) == cancelled


def test_an_undo_in_another_room_shows_only_if_something_of_the_action_did():
    assert seen(table(), entry(PASSED, room=CELLAR, undone=True), PLAYER) == bare()
    assert seen(table(), entry(FELL, room=CELLAR, undone=True), PLAYER) == bare(FELL, undone=True)


@pytest.mark.parametrize(
    ("now", "viewer", "shown"),
    [
        (table(), PLAYER, False),
        (table(holt()), PLAYER, False),
        (table(foe(5, "a masked man", room=CELLAR)), PLAYER, False),
        (table(foe(5, "a masked man", shown="a monk")), PLAYER, False),
        (table(holt(MASKED)), PLAYER, True),
        (table(holt(MASKED)), IN_CELLAR, True),
        (table(holt(replace(MASKED, room=CELLAR))), IN_CELLAR, True),
    ],
)
def test_an_undone_reveal_is_hidden_again_unless_the_name_is_still_known(now, viewer, shown):
    undone = entry(PASSED, ENTERED, undone=True)
    assert seen(now, undone, viewer) == (undone if shown else bare(undone=True))


def test_one_unknown_name_among_known_ones_hides_an_undone_action():
    undone = entry(e.Entered(("the wolf", "Holt"), None), undone=True)
    assert seen(table(foe(3, "the wolf")), undone, PLAYER) == bare(undone=True)


def test_a_name_that_the_viewer_never_heard_does_not_hide_an_undone_action():
    undone = entry(ENTERED, FELL, room=CELLAR, undone=True)
    assert seen(table(), undone, PLAYER) == bare(FELL, undone=True)


def test_a_reveal_that_stands_is_seen_after_its_antagonist_is_removed():
    assert seen(table(), entry(ENTERED), PLAYER) == entry(ENTERED)


LOG = [
    entry(PASSED, id=1, room=CELLAR),
    entry(PASSED, id=2, room=CELLAR),
    entry(PASSED, id=3),
    entry(PASSED, id=4),
    entry(PASSED, id=5, room=ATTIC),
    entry(PREPARED, id=6),
    entry(PASSED, id=7, room=CELLAR),
    entry(FELL, id=8, room=CELLAR),
    entry(PASSED, id=9, room=CELLAR),
    entry(id=10),
]


def test_a_run_of_private_actions_reads_as_its_first():
    told = [bare(id=1), *LOG[2:4], bare(id=5), bare(FELL, id=8), bare(id=9)]
    assert all_seen(table(), iter(LOG), PLAYER) == told


@pytest.mark.parametrize(
    ("viewer", "ids"),
    [
        (NARRATOR, [1, 2, 3, 4, 5, 6, 7, 8, 9]),
        (IN_CELLAR, [1, 2, 3, 4, 5, 7, 8, 9]),
        (IN_ATTIC, [1, 3, 4, 5, 7, 8, 9]),
    ],
)
def test_a_run_is_only_of_what_the_viewer_cannot_hear(viewer, ids):
    assert [each.id for each in all_seen(table(), LOG, viewer)] == ids


def test_a_log_of_secrets_reads_as_an_empty_one():
    assert all_seen(table(), [entry(PREPARED)], PLAYER) == all_seen(table(), [], PLAYER) == []
