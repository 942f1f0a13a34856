"""Find the characters, tests, calls and decks that a command names.

A `text` of None is an option that was left out.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from bot.parse import antagonists, matching, name_lists, phone
from bot.parse.name_lists import EVERYONE
from bot.render import hands, markup
from bot.rules.cards import Cards
from bot.rules.errors import Choice, RuleError
from bot.rules.events import Pile
from bot.rules.hands import Opponent, Stage, Test
from bot.rules.names import check_name
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View

C = TypeVar("C", bound=Character)
NARRATOR_NICKNAMES = ("gm", "the gm", "dm", "the dm", "storyteller")
_ALL_EXCEPT = re.compile(
    rf"(?i)(?:(?:{'|'.join(EVERYONE)}),? *(?:except(?: for)? |but |not |-)|not )(.+)"
)
ME = ("me", "myself", "mine", "@me")
# Discord sometimes sends a suggestion as it was shown, so what follows the name is passed over.
_NUMBERED = re.compile(r"(?:(.*?) *#)?(\d{1,12})(?:: .*)?")


def by_name(characters: Iterable[C]) -> dict[str, C]:
    return {character.name: character for character in characters}


def _is_me(view: View, text: str) -> bool:
    return phone.word(text) in ME and not matching.same(text, by_name(view.seated))


def protagonist(view: View, text: str | None) -> Protagonist:
    """Return the protagonist named or mentioned, or else the person's own that they last used."""
    if text is None or _is_me(view, text):
        if own := view.own:
            return own[0]
        other = ", or name someone else's" if view.narrating else ""
        raise RuleError(f"You have no protagonist at this table. Make one with `/join`{other}.")
    options = by_name(view.seated)
    mentioned = re.fullmatch(r"<@!?(\d+)>", phone.straight(text))
    if mentioned and not matching.same(text, options):
        theirs = view.played_by(mentioned[1])
        if len(theirs) == 1:
            return theirs[0]
        if theirs:
            raise RuleError("They play several protagonists. Which one?").offering(
                *(
                    Choice(protagonist.name, typed=text, meant=protagonist.name)
                    for protagonist in theirs
                )
            )
    return matching.choose(text, options, "protagonist", "`/status` lists who is here.")


def named_or_likeliest(
    view: View,
    text: str | None,
    score: Callable[[Protagonist], bool | tuple[bool, ...]],
) -> Protagonist:
    """Like `protagonist`, but by default the person's own with the highest `score`."""
    if text is None and (own := view.own):
        return max(own, key=score)
    return protagonist(view, text)


def any_protagonist(view: View, text: str) -> Protagonist:
    """Like `protagonist`, but also find those that have left the table."""
    if text.startswith("<@") or _is_me(view, text):
        return protagonist(view, text)
    return matching.choose(text, by_name(view.protagonists), "protagonist")


def holder(view: View, text: str | None, stage: Stage) -> Protagonist:
    """Like `protagonist`, but by default the person's own that has a test at this stage."""

    def score(each: Protagonist) -> tuple[bool, ...]:
        held = (test for test in view.tests if test.who == each.id and test.stage is stage)
        return max(((test.scene == view.scene, test.awaited) for test in held), default=())

    return named_or_likeliest(view, text, score)


def _antagonists_by_any_name(view: View) -> dict[str, Antagonist]:
    """Return the antagonists by their true names, and by the names that players know."""
    # Disguises share their original's name, which must find the original.
    named = sorted(
        view.antagonists_seen_by(view.person), key=lambda antagonist: not antagonist.original
    )
    by_id = {antagonist.id: antagonist for antagonist in named}
    other_names = antagonists.worn_elsewhere(view) | antagonists.other_names(view)
    others = {name: by_id[antagonist.id] for name, antagonist in other_names.items()}
    return others | {antagonist.seen_as(): antagonist for antagonist in named} | by_name(named)


def characters(view: View) -> dict[str, Character]:
    """Return the seated protagonists and the antagonists that the person may see, by name."""
    return matching.labelled(
        protagonist=by_name(view.seated), antagonist=_antagonists_by_any_name(view)
    )


def _choose_character(text: str, options: dict[str, C], what: str, advice: str) -> C:
    """Like `matching.choose`, but two names of one character are not ambiguous."""
    fits = {options[name].id: name for name in matching.fitting(text, options)}
    if len(fits) == 1:
        (text,) = fits.values()
    return matching.choose(text, options, what, advice)


def character(view: View, text: str | None) -> Character:
    """Return the protagonist or antagonist named, for a private reply."""
    if text is None or text.startswith("<@") or _is_me(view, text):
        return protagonist(view, text)
    return _choose_character(text, characters(view), "character", "See `/status`.")


def character_to_post(view: View, text: str | None) -> Character:
    """Return the protagonist or antagonist named, for a public reply. See `antagonists`."""
    if text is None or text.startswith("<@") or _is_me(view, text):
        return protagonist(view, text)
    shown: dict[str, Character]
    shown = matching.labelled(protagonist=by_name(view.seated), antagonist=antagonists.met(view))
    labelled = characters(view)
    is_plain = text in shown or text in antagonists.met_or_hidden(view)
    if text in labelled and not is_plain and text != labelled[text].name:
        return _as_on_stage(view, labelled[text], text)
    named = antagonists.find(view, text, shown, "character", "See `/status`.")
    return _as_on_stage(view, named, text)


def _as_on_stage(view: View, named: Character, text: str) -> Character:
    """Like `antagonists.as_on_stage`, for a character of either side."""
    if not isinstance(named, Antagonist):
        return named
    return antagonists.as_on_stage(view, named, text)


def characters_to_post(view: View, text: str, outside: Collection[str] = ()) -> list[Character]:
    """Parse a list of characters for a public reply. It may have "everyone", or "thugs".

    `outside` are the players who cannot see this place, whom "everyone" leaves out.
    """
    round = view.round_here
    names, plurals = characters(view), antagonists.all_plurals(view)
    if is_whole_party(view, text) and not matching.same(text, names):
        named = party(view, text, outside)
        # Where the party has split, it is only this part of it.
        return [
            protagonist
            for protagonist in named
            if not round or round.everyone or round.part(protagonist.id)
        ]
    found: list[Character] = []
    for part in _split_unless_name(text, names, [*plurals, *ME]):
        if not matching.same(part, names) and (plural := matching.same(part, plurals)):
            found += antagonists.meant_here(view, plural[0], plurals[plural[0]])
        else:
            found.append(character_to_post(view, part))
    return list({character.id: character for character in found}.values())


def _split_unless_name(text: str, names: Collection[str], other_words: list[str]) -> list[str]:
    if text in names:
        return [text]
    return name_lists.split(text, [*names, *other_words]) or [text]


def antagonist(view: View, text: str, advice: str = "") -> Antagonist:
    """Return the antagonist named, for a private reply. See `antagonists` for a public one."""
    return _choose_character(
        text,
        _antagonists_by_any_name(view),
        "antagonist",
        advice or "See `/antagonist list`.",
    )


def antagonist_to_remove(view: View, text: str) -> Antagonist:
    """Like `antagonist`, but ask unless the whole name was typed, since the sheet will be gone."""
    shown = {
        antagonist.seen_as(): antagonist for antagonist in view.antagonists if antagonist.known
    }
    if insisted := name_lists.as_typed(text, shown):
        return matching.choose(insisted, shown, "antagonist")
    found = antagonist(view, text)
    if found.is_masked() and [x for x in matching.same(text, shown) if shown[x] != found]:
        raise RuleError(
            "Players know someone else as “{}”, and this one as “{}”. Which goes?",
            found.name,
            found.seen_as(),
        ).offering(
            Choice(f"Remove {found.seen_as()}", typed=text, meant=found.seen_as()),
            name_lists.as_typed_fix(f"Remove the one known as {found.name}", text),
        )
    if not matching.same(text, [found.name, found.seen_as()]):
        name = found.seen_as() if found.original else found.name
        what = "{}" if found.original else "{} and its sheet"
        raise RuleError(f"Remove {what}?", name).offering(
            Choice(f"Remove {name}", typed=text, meant=name)
        )
    return found


def opponent(view: View, against: str | None, rank: int | None) -> Opponent | None:
    """Parse `against` and `rank` for a public reply. Return None for a static test."""
    if against is None and rank is None:
        return None
    if against is None or _means_narrator(view, against):
        return Opponent(rank=rank)
    return antagonists.opponent(view, against, rank)


def _means_narrator(view: View, text: str) -> bool:
    if matching.same(text, ["narrator"]):
        return True
    return phone.word(text) in NARRATOR_NICKNAMES and not antagonists.resembles(view, text)


def opponent_in_private(view: View, against: str | None, rank: int | None) -> Opponent | None:
    """Like `opponent`, but nothing is posted, so a hidden name may be typed loosely too."""
    if against and rank is None and _fits_hidden_name(view, against):
        named = antagonist(view, against)
        return antagonists.as_opponent(in_disguise(view, named, against))
    return opponent(view, against, rank)


def in_disguise(view: View, named: C, text: str | None) -> C | Antagonist:
    """Return any disguise that a true name means, since that is what a reveal would post."""
    if not text or not isinstance(named, Antagonist) or not matching.fitting(text, [named.name]):
        return named
    is_disguised = antagonists.wearers_anywhere(view, named.name)
    return antagonists.as_on_stage(view, named, text) if is_disguised else named


def _fits_hidden_name(view: View, text: str) -> bool:
    if matching.same(text, antagonists.met(view)):
        return False
    return bool(matching.fitting(text, antagonists.hidden(view)))


def stranger_or_opponent(view: View, against: str | None) -> Opponent:
    """Return the opponent in a contest with a typed rating, where a stranger needs no rank."""
    if against and not antagonists.resembles(view, against):
        typed = antagonists.as_typed(view, against)
        return Opponent(check_name(against if typed is None else typed))
    return opponent(view, against, None) or Opponent()


def rank_or_opponent(view: View, text: str) -> Opponent:
    """Parse a form's "5", "rank 5", "the ghul", "a footpad 3" or "Ghoul, rank 2"."""
    ranked = re.fullmatch(r"(?i)(.*?)([ ,(]*(?:rank:? ?)?)(\d{1,9})\)?", phone.without_stop(text))
    names = antagonists.met_or_hidden(view)
    if not ranked or matching.same(text, names) or (ranked[1] and matching.fitting(text, names)):
        advice = "To answer with someone not on file, add its rank, as in “a footpad, rank 3”."
        return antagonists.as_opponent(antagonists.antagonist(view, text, advice))
    name, gap, rank = ranked[1], ranked[2], int(ranked[3])
    if name and not gap.strip() and not _is_plainly_stranger(view, name):
        raise RuleError(
            f"Is the {rank} in “{{}}” a rank, or part of a name? Nobody on file has that name.",
            text,
        ).offering(Choice(f"{name}, at rank {rank}", typed=text, meant=f"{name}, rank {rank}"))
    return opponent(view, name or None, rank) or Opponent()


def _is_plainly_stranger(view: View, name: str) -> bool:
    """Whether the name starts with "a", "an" or "=", and is like no antagonist's."""
    return bool(re.match("(?i)=|an? ", name)) and not antagonists.resembles(view, name)


def not_away(view: View, away: Collection[str]) -> list[Protagonist]:
    """Return the seated protagonists whose players are not away. Refuse if all are."""
    here = [protagonist for protagonist in view.seated if protagonist.player not in away]
    if view.seated and not here:
        raise RuleError(
            "Every player is away, or cannot see this place. Call on someone by name to ask anyway."
        )
    return here


def is_everyone(view: View, text: str) -> bool:
    return phone.word(text) in EVERYONE and not matching.same(text, by_name(view.seated))


def is_whole_party(view: View, text: str) -> bool:
    """Return whether the text is "everyone", or "everyone except" some."""
    whole = phone.word(text) in EVERYONE or _ALL_EXCEPT.fullmatch(phone.straight(text))
    return bool(whole) and not matching.same(text, by_name(view.seated))


def party(view: View, text: str, away: Collection[str]) -> list[Protagonist]:
    """Parse a list of protagonists, or "everyone", or "everyone except Ada"."""
    names = by_name(view.seated)
    if matching.same(text, names):
        return [protagonist(view, text)]
    if is_everyone(view, text):
        return not_away(view, away)
    if excepted := _ALL_EXCEPT.fullmatch(phone.straight(text)):
        left_out = party(view, excepted[1], away)
        return [protagonist for protagonist in not_away(view, away) if protagonist not in left_out]
    parts = name_lists.split(text, [*names, *ME])
    return list(dict.fromkeys(protagonist(view, part) for part in parts))


def whole_call(view: View, text: str) -> int | None:
    """Return the party call that "#12" or "everyone" names, or None if the text names none."""
    if is_everyone(view, text):
        return _latest_waiting_call(view)
    numbered = _NUMBERED.fullmatch(re.sub(r"(?i)^(everyone|call) *", "", phone.straight(text)))
    if not numbered or numbered[1] or matching.same(text, by_name(view.seated)):
        return None
    party_calls = [call.id for call in view.calls if call.out and len(call.tests) > 1]
    number = int(numbered[2])
    return number if number in party_calls else None


def _latest_waiting_call(view: View) -> int:
    waiting = [call for call in view.calls if call.out and call.scene == view.scene]
    if not waiting:
        raise RuleError("No call is waiting here. `/status` lists the calls by number.")
    return waiting[-1].id


def which_test(view: View, text: str | None) -> tuple[int | None, int | None]:
    """Like `test`, for an option that may be left out."""
    return (None, None) if text is None else test(view, text)


def test(view: View, text: str) -> tuple[int, int | None]:
    """Return a protagonist's id and any test number, from "Ada", "Ada #12" or "#12"."""
    numbered = _NUMBERED.fullmatch(phone.without_stop(text))
    if not numbered or matching.same(text, by_name(view.seated)):
        return protagonist(view, text).id, None
    id = int(numbered[2])
    if numbered[1]:
        return protagonist(view, numbered[1]).id, id
    owners = {
        protagonist.name: protagonist.id
        for protagonist in view.seated
        if view.running_story().test(id, protagonist.id)
    }
    if len(owners) != 1:
        raise RuleError(f"Whose test is #{id}? Put the name first.").offering(
            *(Choice(name, typed=text, meant=f"{name} #{id}") for name in owners)
        )
    return owners.popitem()[1], id


def call(view: View, text: str | None, as_: str | None) -> tuple[int, int | None]:
    """Return who draws, and the call's number if the text gives it or describes the call."""
    if described := calls_by_description(view).get(text or ""):
        name = view.protagonist(described.who).name
        return _named_in_call(view, name, as_).id, described.id
    numbered = _NUMBERED.fullmatch(phone.without_stop(text)) if text else None
    if numbered and numbered[1]:
        return _named_in_call(view, numbered[1], as_).id, int(numbered[2])
    who = holder(view, as_, Stage.CALLED)
    if text is None:
        return who.id, None
    if not numbered:
        return who.id, _call_by_name(view, who, text)
    number = int(numbered[2])
    if not as_ and (called := _own_in_call(view, number)):
        return called.id, number
    return who.id, number


def calls_by_description(view: View) -> dict[str, Test]:
    """Return the calls that a person may draw for. Gaps in their numbers would betray secrets."""
    called = (test for test in view.tests if test.stage is Stage.CALLED)
    own = [test for test in called if view.may_act_for(view.person, test.who)]
    is_one_protagonists = len({test.who for test in own}) == 1
    described: dict[str, Test] = {}
    alike = Counter[str]()
    for test in own:
        whose = "" if is_one_protagonists else f"{view.protagonist(test.who).name}: "
        words = markup.clip(whose + markup.plain(hands.ask(view.settings, test.ask)), 90)
        alike[words] += 1
        described[words + (f" ({markup.ordinal(alike[words])})" if alike[words] > 1 else "")] = test
    return described


def _named_in_call(view: View, name: str, as_: str | None) -> Protagonist:
    """Return the Ada of "Ada #12", unless `as` names someone else."""
    who = protagonist(view, name)
    if as_ and protagonist(view, as_) != who:
        raise RuleError("That call is {}'s, and `as` names someone else. Drop one.", who.name)
    return who


def _own_in_call(view: View, number: int) -> Protagonist | None:
    """Return the person's protagonist that this call is waiting for, if there is one."""
    called = {test.who for test in view.still_out(number)}
    return next((protagonist for protagonist in view.own if protagonist.id in called), None)


def _call_by_name(view: View, who: Protagonist, text: str) -> int:
    """Return the number of the call whose opponent, skill or Quality the text names."""
    calls: dict[str, list[Test]] = {}
    for test in view.running_story().tests_of(who.id, Stage.CALLED):
        ask = test.ask
        quality = view.settings.quality(ask.suit) if ask.suit else ""
        names = (hands.gist(view.settings, ask), ask.skill, quality)
        for name in filter(None, dict.fromkeys(names)):
            calls.setdefault(name, []).append(test)
    meant = matching.choose(text, calls, "call", "`/status` lists the calls.")
    if len(meant) > 1:
        labels = {test: markup.plain(hands.ask(view.settings, test.ask)) for test in meant}
        raise RuleError("Several calls fit “{}”. Which one?", text).offering(
            *(Choice(label, {"call": view.label(test)}) for test, label in labels.items())
        )
    return meant[0].id


def deck_owner(view: View, text: str | None) -> int | None:
    """Return the id of the protagonist whose deck is meant, or None for the narrator's."""
    view.running_story()
    if text is None or _is_me(view, text):
        if view.narrating and not view.own:
            return None
    elif matching.same(text, ["narrator"]) and not matching.same(text, by_name(view.seated)):
        return None
    return protagonist(view, text).id


def deck_of(view: View, protagonist_id: int | None) -> tuple[str, Cards]:
    """Return the owner's name and the cards left in their deck. None is the narrator."""
    story = view.running_story()
    if protagonist_id is None:
        return "The narrator", story.deck
    owner = view.protagonist(protagonist_id)
    if not owner.seated:
        raise RuleError("{} has left the table. `/status` shows who is here.", owner.name)
    return owner.name, story.seat(protagonist_id).deck


def hand_holder(view: View, text: str | None) -> int:
    """Return the id of the protagonist named, or else of the viewer's own who has an open hand."""
    return holder(view, text, Stage.OPEN).id


def piles(view: View) -> dict[str, Pile | int]:
    """Return everything that holds tokens, by name: the two piles, and each protagonist's id."""
    return matching.labelled(
        pile={"Fortune Pool": Pile.POOL, "Doom": Pile.DOOM},
        protagonist={protagonist.name: protagonist.id for protagonist in view.seated},
    )


def pile(view: View, text: str) -> Pile | int:
    """Return the pile that the text names, or the protagonist's id."""
    text = "Doom" if phone.word(text) == "doom pool" else text
    return matching.choose(text, piles(view), "pool or protagonist")


def condition_names(character: Character | None) -> dict[str, str]:
    """Return each condition's name under itself, as options for `matching.choose`."""
    return (
        {condition.name: condition.name for condition in character.conditions} if character else {}
    )
