"""Find the test or the call that an option names, as in "Ada #12"."""

import re
from collections import Counter

from bot.parse import matching, phone
from bot.parse.characters import holder, is_everyone, protagonist
from bot.parse.name_index import index
from bot.render import hands, markup
from bot.rules.errors import Choice, RuleError
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Protagonist
from bot.rules.views import View

# Discord sometimes sends a suggestion as it was shown, so what follows the name is passed over.
_NUMBERED = re.compile(r"(?:(.*?) *#)?(\d{1,12})(?:: .*)?")


def _is_a_name(view: View, text: str) -> bool:
    return bool(index(view).protagonists().whole(text))


def whole_call(view: View, text: str) -> int | None:
    """Return the party call that "#12" or "everyone" names, or None if the text names none."""
    if is_everyone(view, text):
        return _latest_waiting_call(view)
    numbered = _NUMBERED.fullmatch(re.sub(r"(?i)^(everyone|call) *", "", phone.straight(text)))
    if not numbered or numbered[1] or _is_a_name(view, text):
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
    return (None, None) if text is None else test(view, text)


def test(view: View, text: str) -> tuple[int, int | None]:
    """Return a protagonist's id and any test number, from "Ada", "Ada #12" or "#12"."""
    numbered = _NUMBERED.fullmatch(phone.without_stop(text))
    if not numbered or _is_a_name(view, text):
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
