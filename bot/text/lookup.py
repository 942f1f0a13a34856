"""From the names in a command to the people and things at the table."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from bot.rules.cards import Cards
from bot.rules.errors import Mend, RuleError
from bot.rules.hands import Opponent, Stage
from bot.rules.names import check_name, fold
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View
from bot.text import choosing, foes, matching

C = TypeVar("C", bound=Character)
EVERYONE = choosing.EVERYONE
NARRATOR = ("gm", "the gm", "dm", "the dm", "storyteller")
_BUT = re.compile(rf"(?i)(?:(?:{'|'.join(EVERYONE)}),? *(?:except(?: for)? |but |not |-)|not )(.+)")
ME = ("me", "myself", "mine", "@me")
# Discord sometimes sends a suggestion as it was shown, so what follows the name is passed over.
_NUMBERED = re.compile(r"(?:(.*?) *#)?(\d{1,12})(?:: .*)?")


def by_name(characters: Iterable[C]) -> dict[str, C]:
    return {each.name: each for each in characters}


def _is_me(table: View, text: str) -> bool:
    return fold(text) in ME and not matching.same(text, by_name(table.seated))


def protagonist(table: View, person: str, text: str | None) -> Protagonist:
    """The one named or mentioned, or else the person's own that they last used."""
    if text is None or _is_me(table, text):
        if own := table.played_by(person):
            return own[0]
        other = ", or name someone else's" if person in table.narrators else ""
        raise RuleError(f"You have no protagonist at this table. Make one with `/join`{other}.")
    options = by_name(table.seated)
    mentioned = re.fullmatch(r"<@!?(\d+)>", text.strip())
    if mentioned and not matching.same(text, options):
        theirs = table.played_by(mentioned[1])
        if len(theirs) == 1:
            return theirs[0]
        if theirs:
            raise RuleError("They play several protagonists. Which one?").offering(
                *(Mend(each.name, typed=text, meant=each.name) for each in theirs)
            )
    return matching.choose(text, options, "protagonist", "`/status` lists who is here.")


def bearer(
    table: View,
    person: str,
    text: str | None,
    claim: Callable[[Protagonist], bool | tuple[bool, ...]],
) -> Protagonist:
    """Like `protagonist`, but by default the person's own with the best `claim` to be meant."""
    own = table.played_by(person) if text is None else ()
    return max(own, key=claim, default=None) or protagonist(table, person, text)


def any_protagonist(table: View, person: str, text: str) -> Protagonist:
    """Seated or not."""
    if text.startswith("<@") or _is_me(table, text):
        return protagonist(table, person, text)
    return matching.choose(text, by_name(table.protagonists), "protagonist")


def holder(table: View, person: str, text: str | None, stage: Stage, scene: str) -> Protagonist:
    """Like `protagonist`, but by default the person's own that has a test at this stage."""

    def claim(each: Protagonist) -> tuple[bool, ...]:
        held = (test for test in table.tests if test.who == each.id and test.stage is stage)
        return max(((test.scene == scene, test.awaited) for test in held), default=())

    return bearer(table, person, text, claim)


def _filed(table: View, person: str) -> dict[str, Antagonist]:
    """By true names, and by the names that players know where those differ."""
    named = table.antagonists_seen_by(person)
    return {each.seen_as(): each for each in named} | by_name(named)


def characters(table: View, person: str) -> dict[str, Character]:
    return matching.labelled(protagonist=by_name(table.seated), antagonist=_filed(table, person))


def _one(text: str, options: dict[str, C], what: str, advice: str) -> C:
    """Two names that fit are no doubt if both are the same character's."""
    fits = {options[name].id: name for name in matching.fitting(text, options)}
    return matching.choose(
        next(iter(fits.values())) if len(fits) == 1 else text, options, what, advice
    )


def character(table: View, person: str, text: str | None) -> Character:
    """Someone on either side, for a private reply."""
    if text is None or text.startswith("<@") or _is_me(table, text):
        return protagonist(table, person, text)
    return _one(text, characters(table, person), "character", "See `/status`.")


def character_to_post(table: View, person: str, text: str | None) -> Character:
    """Someone on either side, for a public reply: see `foes`."""
    if text is None or text.startswith("<@") or _is_me(table, text):
        return protagonist(table, person, text)
    shown: dict[str, Character]
    shown = matching.labelled(protagonist=by_name(table.seated), antagonist=foes.met(table))
    labelled = characters(table, person)
    if text in labelled and text not in shown and text != labelled[text].name:
        return labelled[text]
    return foes.choose(text, shown, foes.hidden(table, person), "character", "See `/status`.")


def characters_to_post(table: View, person: str, text: str) -> list[Character]:
    names, kinds = characters(table, person), foes.plurals(table)
    if (fold(text) in EVERYONE or _BUT.fullmatch(text.strip())) and not matching.same(text, names):
        return list(party(table, person, text, ()))
    found: list[Character] = []
    for part in [text] if text in names else choosing.split(text, [*names, *kinds, *ME]) or [text]:
        kind = [] if matching.same(part, names) else matching.same(part, kinds)
        found += kinds[kind[0]] if kind else [character_to_post(table, person, part)]
    return list({each.id: each for each in found}.values())


def antagonist(table: View, person: str, text: str, advice: str = "") -> Antagonist:
    """For a private reply. `foes.antagonist` is for a public one."""
    return _one(text, _filed(table, person), "antagonist", advice or "See `/antagonist list`.")


def antagonist_to_remove(table: View, person: str, text: str) -> Antagonist:
    """Its sheet will be gone, so part of its name is not enough."""
    found = antagonist(table, person, text)
    if not matching.same(text, [found.name, found.seen_as()]):
        raise RuleError("Remove {} and its sheet?", found.name).offering(
            Mend(f"Remove {found.name}", typed=text, meant=found.name)
        )
    return found


def opponent(table: View, person: str, against: str | None, rank: int | None) -> Opponent | None:
    nickname = against and fold(against) in NARRATOR and not foes.resembles(table, person, against)
    if against is None or nickname or matching.same(against, ["narrator"]):
        return None if (against, rank) == (None, None) else Opponent(rank=rank)
    return foes.opponent(table, person, against, rank)


def opponent_in_private(
    table: View, person: str, against: str | None, rank: int | None
) -> Opponent | None:
    """Where nothing is posted, a hidden name may be typed as loosely as any other."""
    unmet = against and not matching.same(against, foes.met(table))
    if against and unmet and rank is None and matching.fitting(against, foes.hidden(table, person)):
        return foes.of(antagonist(table, person, against))
    return opponent(table, person, against, rank)


def stranger_or_opponent(table: View, person: str, against: str | None) -> Opponent:
    """For a contest with a typed rating, where one not on file needs no rank."""
    if against and not foes.resembles(table, person, against):
        typed = foes.as_typed(table, person, against)
        return Opponent(check_name(against if typed is None else typed))
    return opponent(table, person, against, None) or Opponent()


def rank_or_opponent(table: View, person: str, text: str) -> Opponent:
    """From a form: "5", "rank 5", "the ghul", "a footpad 3" or "Ghoul, rank 2"."""
    ranked = re.fullmatch(r"(?i)(.*?)([ ,(]*(?:rank:? ?)?)(\d{1,9})\)?", text.strip())
    named = foes.met(table) | foes.hidden(table, person)
    if not ranked or matching.same(text, named) or (ranked[1] and matching.fitting(text, named)):
        advice = "To answer with a foe not on file, add its rank, as in “a footpad, rank 3”."
        return foes.of(foes.antagonist(table, person, text, advice))
    name, gap, rank = ranked[1], ranked[2], int(ranked[3])
    stranger = re.match("(?i)=|an? ", name) and not foes.resembles(table, person, name)
    if name and not gap.strip() and not stranger:
        raise RuleError(
            f"Is the {rank} in “{{}}” a rank, or part of a name? Nobody on file has that name.",
            text,
        ).offering(Mend(f"{name}, at rank {rank}", typed=text, meant=f"{name}, rank {rank}"))
    return opponent(table, person, name or None, rank) or Opponent()


def present(table: View, away: Collection[str]) -> list[Protagonist]:
    here = [each for each in table.seated if each.player not in away]
    if table.seated and not here:
        raise RuleError("Every player is away. Call on someone by name to ask anyway.")
    return here


def is_everyone(table: View, text: str) -> bool:
    return fold(text) in EVERYONE and not matching.same(text, by_name(table.seated))


def party(table: View, person: str, text: str, away: Collection[str]) -> list[Protagonist]:
    names = by_name(table.seated)
    if matching.same(text, names):
        return [protagonist(table, person, text)]
    if is_everyone(table, text):
        return present(table, away)
    if but := _BUT.fullmatch(text.strip()):
        spared = party(table, person, but[1], away)
        return [each for each in present(table, away) if each not in spared]
    parts = choosing.split(text, [*names, *ME])
    return list(dict.fromkeys(protagonist(table, person, part) for part in parts))


def whole_call(table: View, text: str, scene: str) -> int | None:
    """The party call that "#12" names, or that "everyone" does: the latest still out here."""
    calls = [call for call in table.calls if call.out]
    if is_everyone(table, text):
        if here := [call for call in calls if call.scene == scene]:
            return here[-1].id
        raise RuleError("No call is still out here. `/status` lists the calls by number.")
    numbered = _NUMBERED.fullmatch(re.sub(r"(?i)^(everyone|call) *", "", text.strip()))
    if numbered and not numbered[1] and not matching.same(text, by_name(table.seated)):
        return next((c.id for c in calls if c.id == int(numbered[2]) and c.tests[1:]), None)
    return None


def which_test(table: View, person: str, text: str | None) -> tuple[int | None, int | None]:
    return (None, None) if text is None else test(table, person, text)


def test(table: View, person: str, text: str) -> tuple[int, int | None]:
    """A protagonist and a test's number, from "Ada", "Ada #12" or "#12"."""
    numbered = _NUMBERED.fullmatch(text.strip())
    if not numbered or matching.same(text, by_name(table.seated)):
        return protagonist(table, person, text).id, None
    id = int(numbered[2])
    if numbered[1]:
        return protagonist(table, person, numbered[1]).id, id
    owners = {
        each.name: each.id for each in table.seated if table.running_story().test(id, each.id)
    }
    if len(owners) != 1:
        raise RuleError(
            f"Whose test is #{id}? Put the name first, as `/status` lists it."
        ).offering(*(Mend(name, typed=text, meant=f"{name} #{id}") for name in owners))
    return owners.popitem()[1], id


def call(
    table: View, person: str, text: str | None, as_: str | None, scene: str = ""
) -> tuple[int, int | None]:
    """Who draws, and for which call: by its number, or by the opponent's name."""
    numbered = _NUMBERED.fullmatch(text.strip()) if text else None
    named = numbered[1] if numbered else None
    who = holder(table, person, named or as_, Stage.CALLED, scene)
    if numbered and not (named or as_):
        called = {test.who for test in table.still_out(int(numbered[2]))}
        who = next((each for each in table.played_by(person) if each.id in called), who)
    if named and as_ and protagonist(table, person, as_) != who:
        raise RuleError("That call is {}'s, and `as` names someone else. Drop one.", who.name)
    if text is None or numbered:
        return who.id, int(numbered[2]) if numbered else None
    calls = {
        f"{each.ask.opponent.name if each.ask.opponent else each.ask.skill} #{each.id}": each.id
        for each in table.running_story().tests_of(who.id, Stage.CALLED)
    }
    return who.id, matching.choose(text, calls, "call", "`/status` lists the calls.")


def deck_owner(table: View, person: str, text: str | None) -> int | None:
    """A protagonist, or None for the narrator."""
    table.running_story()
    if text is None or _is_me(table, text):
        narrators = person in table.narrators and not table.played_by(person)
    else:
        narrators = bool(
            matching.same(text, ["narrator"]) and not matching.same(text, by_name(table.seated))
        )
    return None if narrators else protagonist(table, person, text).id


def deck_of(table: View, who: int | None) -> tuple[str, Cards]:
    story = table.running_story()
    if who is None:
        return "The narrator", story.deck
    owner = table.protagonist(who)
    if not owner.seated:
        raise RuleError("{} has left the table. `/status` shows who is here.", owner.name)
    return owner.name, story.seat(who).deck


def deck(table: View, person: str, text: str | None) -> tuple[str, Cards]:
    return deck_of(table, deck_owner(table, person, text))
