"""The one way to resolve a typed name, or a list of them, against `known_names`.

A name may be typed loosely, unless posting it would reveal someone: that takes the whole name. The
true name of a foe in disguise reveals nothing, since it means the name that is worn.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic

from bot.parse import cards_and_numbers, matching, name_lists, phone
from bot.parse.known_names import MET, TOLD, UNMET, C, Kind, Name, known_names, shown_as
from bot.parse.name_lists import AS_TYPED
from bot.rules.errors import Choice, RuleError
from bot.rules.names import fold
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View

ME = ("me", "myself", "mine", "@me")
EVERY = "every "  # with what they are called after, it names all the copies, as a plural does
_Matcher = Callable[[str, Collection[str]], list[str]]
_SIDE = re.compile(r"(?i)(.+) \((protagonist|antagonist)\)")
_UNTOLD = "The players here have not been told that name, so nothing was posted."
_MENTION = re.compile(r"<@!?(\d+)>")


def index(view: View) -> "Index[Character]":
    names = known_names(view)
    return Index(view, names, names)


def _texts(names: Iterable[Name[Character]]) -> list[str]:
    return list(dict.fromkeys(name.text for name in names))


def _meanings(names: Iterable[Name[C]]) -> list[C]:
    return list({name.means.id: name.means for name in names}.values())


def _side(character: Character) -> str:
    return "protagonist" if isinstance(character, Protagonist) else "antagonist"


def _is_present(character: Character) -> bool:
    if isinstance(character, Protagonist):
        return character.seated
    return isinstance(character, Antagonist) and character.known and character.on_stage()


def _described(character: Character) -> str:
    if isinstance(character, Protagonist):
        return "a protagonist" if character.seated else "a protagonist who has left the table"
    return "an antagonist" if _is_present(character) else "an antagonist who is not on stage"


def _likelihood(name: Name[Character]) -> tuple[bool, bool, bool]:
    """Of those that a text may mean, it means whoever is present, then met, then called so."""
    return (
        _is_present(name.means),
        name.kind not in UNMET,
        _is_present(name.means) or name.kind in TOLD,
    )


@dataclass(frozen=True)
class Index(Generic[C]):
    view: View
    names: Sequence[Name[C]]  # of those who can be meant
    others: Sequence[Name[Character]]  # of everyone, so that a refusal can say who else was named
    what: str = "character"  # for refusals
    advice: str = "See `/status`."
    posted: bool = True  # the name will be posted, so it must not reveal anyone by a guess
    _grouped: dict[tuple[Kind, ...], dict[str, list[Name[C]]]] = field(
        default_factory=dict, init=False
    )

    # Narrowing

    def among(self, can_be: Callable[[Any], object], what: str, advice: str = "") -> "Index[Any]":
        names = [name for name in self.names if can_be(name.means)]
        return replace(self, names=names, what=what, advice=advice or self.advice)

    def in_play(self) -> "Index[C]":
        """Leave out the protagonists who have left the table."""
        return self.among(lambda who: getattr(who, "seated", True), "character")

    def protagonists(
        self, advice: str = "`/status` lists who is here.", *, seated: bool = True
    ) -> "Index[Protagonist]":
        able = self.in_play() if seated else self
        return able.among(lambda who: isinstance(who, Protagonist), "protagonist", advice)

    def antagonists(self, advice: str = "`/antagonist add` prepares one.") -> "Index[Antagonist]":
        return self.among(lambda who: isinstance(who, Antagonist), "antagonist", advice)

    def on_stage(self) -> "Index[Antagonist]":
        return self.antagonists().among(_is_present, "antagonist on stage", "See `/status`.")

    def in_private(self) -> "Index[C]":
        return replace(self, posted=False)

    @cached_property
    def texts(self) -> list[str]:
        return _texts(self.names)

    @property
    def characters(self) -> list[C]:
        return _meanings(self.names)

    @cached_property
    def _everyone(self) -> "Index[Character]":
        return Index(self.view, self.others, self.others)

    def of_kind(self, *kinds: Kind) -> list[Name[C]]:
        return [name for names in self._by_text(*kinds).values() for name in names]

    def _by_text(self, *kinds: Kind) -> dict[str, list[Name[C]]]:
        if kinds not in self._grouped:
            found = self._grouped[kinds] = {}
            for name in (name for name in self.names if name.kind in kinds):
                found.setdefault(name.text, []).append(name)
        return self._grouped[kinds]

    def _find(self, match: _Matcher, text: str, *kinds: Kind) -> list[Name[C]]:
        names = self._by_text(*kinds)
        return [name for found in match(text, names) for name in names[found]] if names else []

    # Matching

    def whole(self, text: str) -> list[Name[C]]:
        """Return the names that the text is the whole of."""
        told = self._find(matching.in_full, text, Kind.SHOWN, Kind.FORMER, Kind.ORIGINAL)
        return told + self._find(matching.in_full, text, Kind.TRUE, *UNMET)

    def plural(self, text: str, *, counted: bool = False) -> list[Name[C]]:
        """Return a name for each of the copies that "thugs" or "every thug" means."""
        word = phone.word(text)
        readings = matching.singulars(word)
        if counted or word.startswith(EVERY):  # "2 sheep" needs no ending
            readings.append(word.removeprefix(EVERY))
        kinds = (Kind.PLURAL, Kind.OTHER_PLURAL)
        found = (self._find(matching.same, one, kind) for kind in kinds for one in readings)
        return next(filter(None, found), [])

    def _loose(self, text: str) -> list[Name[C]]:
        """A number is short for nobody, or "thug 2 and 3" would find "wolf 3"."""
        word = phone.word(text)
        if word in ("", *ME) or word.isdigit():
            return []
        return self._find(matching.fitting, text, *(MET if self.posted else (*MET, *UNMET)))

    def _personal(self, text: str) -> list[Name[C]]:
        """Return the protagonists that "me" or a mention means."""
        if mentioned := _MENTION.fullmatch(phone.straight(text)):
            theirs = self.view.played_by(mentioned[1])
        elif phone.word(text) in ME:
            theirs = self.view.own[:1]
        else:
            return []
        return [name for name in self.names if name.means in theirs]

    def _insisted(self, text: str) -> list[Name[C]]:
        """Return the one who is meant by a form of a name that `to_type` may give."""
        if labelled := _SIDE.fullmatch(text):
            side = [name for name in self.names if _side(name.means) == labelled[2].lower()]
            return replace(self, names=side).matches(labelled[1])
        if not text.startswith(AS_TYPED):
            return []
        # One "=" also marks a stranger, so it takes two to tell a name that nobody has heard.
        kind = Kind.HIDDEN if text.startswith(2 * AS_TYPED) else Kind.SHOWN
        return self._find(matching.same, text.lstrip(AS_TYPED), kind)

    def matches(self, text: str) -> list[Name[C]]:
        """Return all that a text may mean, by the strictest reading that finds any."""
        text = text.strip()
        if text in self._by_text(Kind.SHOWN):  # whatever marks it has
            return self.whole(text)
        if insisted := self._everyone._insisted(text):  # it means nobody else, even failing them
            return [name for name in self.names if name in insisted]
        bare = text.lstrip(AS_TYPED)
        return self.whole(bare) or self._personal(bare) or self.plural(bare) or self._loose(bare)

    def _likeliest(self, text: str) -> list[Name[C]]:
        found = self.matches(text)
        best = max(map(_likelihood, found), default=None)
        return [name for name in found if _likelihood(name) == best]

    def is_everyone(self, text: str) -> bool:
        """Return whether the text says "everyone", with no exception, and is nobody's name."""
        return name_lists.all_except(text) == "" and not self.whole(text)

    def resembles(self, text: str) -> bool:
        """Return whether the text is like any of the names, and so may be no stranger's."""
        told = self._by_text(Kind.SHOWN, Kind.FORMER)
        secret = self._by_text(Kind.ORIGINAL, Kind.TRUE, *UNMET, Kind.LEFT)
        return bool(
            self.plural(text) or matching.resembles(text, told) or matching.similar(text, secret)
        )

    def to_type(self, character: Character) -> str:
        """Return the plainest text that means just this character."""
        name = shown_as(character)
        forms = (name, AS_TYPED + name, f"{name} ({_side(character)})", 2 * AS_TYPED + name)
        return next(
            (form for form in forms if _meanings(self._likeliest(form)) == [character]), name
        )

    # Resolving

    def one(self, text: str) -> C:
        """Return the character who is meant in play, or ask."""
        name = self._only(text, self._likeliest(text))
        if isinstance(name.means, Antagonist) and not self._insisted(text.strip()):
            self._require_safe_to_show(name.means, text)
        return name.means

    def on_file(self, text: str) -> Name[C]:
        """Return the name of the record that is meant. An original's own name is its alone."""
        found = self.matches(text)
        own = [name for name in found if name.text == name.means.name and not _original(name)]
        shown = [name for name in self.whole(text) if name.kind is Kind.SHOWN and self.posted]
        if own and self.whole(text):
            return self._only(text, shown or own)
        filed = [name.means.id for name in own]
        return self._only(text, shown or [*own, *(x for x in found if _original(x) not in filed)])

    def several(self, text: str, everyone: Callable[[], Sequence[C]] | None = None) -> list[C]:
        """Return those whom a list names. It may be `everyone`, or all of those but some."""
        if self.whole(text):
            return self.group(text)
        if everyone and (excepted := name_lists.all_except(text)) is not None:
            left_out = self.several(excepted) if excepted else []
            return [character for character in everyone() if character not in left_out]
        found = (character for part in self.split(text) for character in self.group(part))
        return list({character.id: character for character in found}.values())

    def split(self, text: str, *more: str) -> list[str]:
        return name_lists.split(text, [*self.texts, *ME, *more]) or [text]

    def group(self, text: str) -> list[C]:
        """Return those whom one item of a list names, such as "Ada", "thugs" or "2 thugs"."""
        count, name = self._counted(text)
        plural = self.plural(name, counted=bool(count)) if count or not self.whole(name) else []
        copies = self._here(name, _meanings(plural))
        if count and self.resembles(name) and count != max(len(copies), 1):
            raise RuleError(
                "“{}” has a count in it, which is not how many are on stage. More come by "
                "`/antagonist enter`, or in Attacks as in “2 more thugs”.",
                text,
            )
        try:
            return copies or [self.one(name if count == 1 else text)]
        except RuleError as error:
            raise error.offering(*self._whole_groups(text, error.choices)) from None

    def _counted(self, text: str) -> tuple[int | None, str]:
        count, name = split_count(text)
        return (count, name) if count and not self.matches(text) else (None, text)

    def used_by(self, text: str) -> list[Name[C]]:
        """Return the names by which a list would be read, whether or not it is clear."""
        listed = text if self.whole(text) else name_lists.all_except(text) or text
        items = (self._counted(item)[1] for item in self.split(listed))
        return [name for item in items for name in self._likeliest(item)]

    def _whole_groups(self, text: str, choices: Sequence[Choice]) -> Iterator[Choice]:
        """Yield a choice for all the copies of a kind, where several of them are offered."""
        offered = {name.means.id for choice in choices for name in self.matches(choice.meant)}
        for group in group_names(x for x in self.of_kind(Kind.PLURAL) if x.means.id in offered):
            yield Choice(group, typed=text, meant=group)

    def _here(self, plural: str, copies: list[C]) -> list[C]:
        """Return the copies that a plural means in this scene: never another scene's fight."""
        view = self.view
        free = [foe for foe in copies if not view.fights_elsewhere(foe.id, view.scene, view.room)]
        if copies and not free:
            raise RuleError(
                "The {} are in another scene's round, so nothing changed. Do that there, or name "
                "each.",
                plural,
            )
        here = view.foes_at(view.scene, view.room) if free else []
        return [foe for foe in free if foe in here] or free

    # Asking

    def _only(self, text: str, found: Sequence[Name[C]]) -> Name[C]:
        meanings = _meanings(found)
        if not meanings:
            raise self._not_found(text)
        if len(meanings) == 1:
            return found[0]
        forms = [self.to_type(character) for character in meanings]
        slots = ["the one called “{}”" if x.startswith(AS_TYPED) else "“{}”" for x in forms[:3]]
        template = f"“{{}}” could be {' or '.join([*slots, 'another'] if forms[3:] else slots)}."
        if not any(name.kind in TOLD for name in found):
            template += f" {_UNTOLD}"
        choices = [Choice(form.lstrip(AS_TYPED), typed=text, meant=form) for form in forms]
        labels = (choice.label for choice in choices[:3])
        raise RuleError(f"{template} Which one?", text, *labels).offering(*choices)

    def _not_found(self, text: str) -> RuleError:
        if phone.word(text) in ME and not self.view.own:
            return no_protagonist(self.view)
        for left in self.of_kind(Kind.LEFT):
            if any(matching.in_full(one, [left.text]) for one in (text, *matching.singulars(text))):
                return copies_have_left(left)
        if other := self.who_else(text):
            wanted = ("an " if self.what[0] == "a" else "a ") + self.what
            template = f"{{}} is {_described(other.means)}, and this needs {wanted}. {self.advice}"
            return RuleError(template, other.text)
        near = self._near(text)
        labels = [f"Reveal {name}" if self.reveals(name) else name for name in near]
        advice = self.advice if labels == near else _UNTOLD
        template = f"There is no {self.what} called “{{}}”.{matching.did_you_mean(near)} {advice}"
        return RuleError(template, text, *near).offering(
            *(Choice(label, typed=text, meant=x) for label, x in zip(labels, near, strict=True))
        )

    def who_else(self, text: str) -> Name[Character] | None:
        """Return the one whom the text names, if it is nobody who can be meant."""
        return None if self.matches(text) else next(iter(self._everyone._likeliest(text)), None)

    def _near(self, text: str) -> list[str]:
        """A choice takes the place of the whole text, so it must not drop a number or a defence."""
        if not fold(text):
            return []
        shown = [] if "(" in text else matching.similar(text, self._by_text(Kind.SHOWN))
        secret = matching.similar(text, self._by_text(Kind.ORIGINAL, Kind.TRUE, *UNMET))
        near = dict.fromkeys([*secret[:3], *shown])
        return [x for x in near if re.search(r"\d", x) or not re.search(r"\d", text)][:5]

    def reveals(self, text: str) -> bool:
        return self.posted and all(name.kind in UNMET for name in self._likeliest(text))

    def _require_safe_to_show(self, foe: Antagonist, text: str) -> None:
        """Ask before a true name is posted that was kept behind another, here or elsewhere."""
        if _is_present(foe) or shown_as(foe) != foe.name:
            return
        if not foe.known and (left := self.last_worn(foe)):
            raise copies_have_left(left)
        if worn := _texts(self.worn_elsewhere(foe.name)):
            own = AS_TYPED * (1 if foe.known else 2) + foe.name
            raise RuleError(
                "{} goes by “{}” in a private place, so nothing was posted. Which name is shown "
                "here?",
                *(foe.name, worn[0]),
            ).offering(
                *(Choice(name, typed=text, meant=name) for name in worn),
                Choice(foe.name, typed=text, meant=own),
            )

    # Disguises

    def worn_elsewhere(self, true_name: str) -> list[Name[C]]:
        """Return what an antagonist wears in private places, unless it is on stage here."""
        own = [foe for foe in self.view.antagonists if foe.name == true_name]
        is_unknown = not any(foe.known for foe in own)
        out = [foe for foe in own if is_unknown or any(seen.on_stage for seen in foe.seen)]
        worn = [name for name in self.of_kind(Kind.ELSEWHERE) if name.means in out]
        return [] if any(map(_is_present, own)) else worn

    def wearers(self, true_name: str) -> list[Antagonist]:
        """Return the foes in disguise whom a true name means here."""
        found = (name.means for name in self._likeliest(true_name))
        masked = (foe for foe in found if isinstance(foe, Antagonist) and foe.is_masked())
        return [foe for foe in masked if foe.name == true_name]

    def last_worn(self, original: Character) -> Name[C] | None:
        """Return the disguise that an antagonist's last copies left in, unless any is on stage."""
        if any(_original(name) == original.id for name in self.of_kind(Kind.PLURAL)):
            return None
        return next((name for name in self.of_kind(Kind.LEFT) if name.means == original), None)

    def is_disguised(self, text: str) -> bool:
        """Return whether the text is the true name of one who goes, or went, by another."""
        return any(
            name.kind is Kind.TRUE or self.worn_elsewhere(name.text) or self.last_worn(name.means)
            for name in self.whole(text.lstrip(AS_TYPED))
        )


def _original(name: Name[Character]) -> int:
    return name.means.original if isinstance(name.means, Antagonist) else 0


def group_names(plurals: Iterable[Name[Character]]) -> list[str]:
    """Return the likes of "every thug", for each plural that more than one copy has."""
    copies = Counter(name.text for name in plurals)
    return [EVERY + stem for stem, count in copies.items() if count > 1]


def split_count(text: str) -> tuple[int | None, str]:
    """Return the 2 and the "thugs" of "2 thugs", or None and the text if it has no count."""
    first, _, rest = text.partition(" ")
    count = cards_and_numbers.number(first) if rest else None
    return (count, rest) if count else (None, text)


def no_protagonist(view: View) -> RuleError:
    other = ", or name someone else's" if view.narrating else ""
    return RuleError(f"You have no protagonist at this table. Make one with `/join`{other}.")


def copies_have_left(left: Name[Character]) -> RuleError:
    return RuleError(
        "The copies of {} that went by “{}” have left, so nothing was posted. Bring more with "
        "`/antagonist enter` and a `count`, or with a number before that name in Attacks.",
        left.means.name,
        left.text,
    )
