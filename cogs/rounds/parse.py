"""Parse the options of /round and /track."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.parse import characters, matching, name_lists, opponents, test_options
from bot.parse.name_index import index
from bot.rules.errors import RuleError
from bot.rules.hands import Ask
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Protagonist
from bot.rules.views import View


@dataclass(frozen=True)
class Plan:
    party: list[int]
    named: list[Antagonist]  # those typed in `against`
    attack: dict[int, Ask] | None  # each protagonist's defence, if `defend` was given
    everyone: bool  # the party is whoever is present, and not a list of names
    absent: list[int]  # in the last round, and left out while their players are away


@dataclass(frozen=True)
class RoundOptions:
    against: str | None = None
    defend: str | None = None
    who: str | None = None

    def plan(self, view: View, away: Collection[str]) -> Plan:
        """Return the next round's plan. What is not given stays as in the scene's last round."""
        view.running_story()
        last = view.round_here
        party, absent, everyone = self._party(view, last, away)
        ids = [protagonist.id for protagonist in party]
        named = index(view).antagonists().several(self.against) if self.against else []
        if self.defend is None:
            return Plan(ids, named, None, everyone, absent)
        attacker = named[0] if named else _first_foe(view, last)
        opponent = opponents.as_opponent(attacker)
        asks = test_options.defence(view, party, self.defend)
        attack = {
            protagonist_id: replace(ask, opponent=opponent) for protagonist_id, ask in asks.items()
        }
        return Plan(ids, named, attack, everyone, absent)

    def _party(
        self, view: View, last: Round | None, away: Collection[str]
    ) -> tuple[list[Protagonist], list[int], bool]:
        """Return who is in the round, who would be but is away, and whether it is for everyone."""
        kept = view.party_of(last) if last and self.who is None else []
        if last and kept and not last.everyone:
            present = [
                protagonist for protagonist in kept if protagonist.player not in away
            ] or kept
            return (
                present,
                [protagonist.id for protagonist in kept if protagonist not in present],
                False,
            )
        if kept and all(protagonist.player in away for protagonist in view.seated):
            return kept, [], True  # the narrator asks anyway, rather than be unable to go on
        if self.who is None or characters.is_everyone(view, self.who):
            absent = [protagonist.id for protagonist in kept if protagonist.player in away]
            return characters.not_away(view, away), absent, True
        return characters.party(view, self.who, away), [], False


def _first_foe(view: View, last: Round | None) -> Antagonist:
    """Return the foe that attacks when none is named: the first that the last round had."""
    if last and (foes := view.foes_in(last)):
        return foes[0]
    raise RuleError("`defend` needs a foe to attack. Name one with `against`.")


def track(view: View, text: str, *, removing: bool) -> str:
    """Return the name of a track within reach, which may be new unless it is for `removing`."""
    within_reach = view.tracks_within_reach(view.scene, view.room)
    names = {track.name: track.name for track in within_reach}
    elsewhere = [track.name for track in view.tracks if track not in within_reach]
    if matching.same(text, elsewhere) and not matching.same(text, names):
        raise RuleError(
            "The track “{}” belongs to another channel or thread. Change it there.", text
        ).offering(*([] if removing else [name_lists.as_typed_choice("A new track here", text)]))
    if removing:
        return matching.choose(text, names, "track here", "`/status` lists them.")
    return name_lists.old_or_new(text, names, "track")
