"""From the options of /round to who is in it, who they face, and how they are attacked."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.rules.errors import RuleError
from bot.rules.hands import Ask
from bot.rules.sheets import Antagonist
from bot.rules.views import View
from bot.text import asking, foes, lookup


@dataclass(frozen=True)
class Plan:
    party: list[int]
    named: list[Antagonist]
    attack: dict[int, Ask] | None
    everyone: bool


@dataclass(frozen=True)
class Options:
    against: str | None = None
    defend: str | None = None
    who: str | None = None

    def plan(self, table: View, person: str, scene: str, away: Collection[str]) -> Plan:
        """What is not given stays as it was in the scene's last round."""
        table.running_story()
        last = table.round_at(scene)
        if self.who is None and last and not last.everyone and last.parts:
            party, everyone = [table.protagonist(part.who) for part in last.parts], False
        elif self.who is None or lookup.is_everyone(table, self.who):
            party, everyone = lookup.present(table, away), True
        else:
            party, everyone = lookup.party(table, person, self.who, away), False
        named = foes.several(table, person, self.against) if self.against else []
        if self.defend is None:
            return Plan([each.id for each in party], named, None, everyone)
        staying = [each for each in foes.met(table).values() if last and each.id in last.foes]
        attackers = named or sorted(
            staying, key=lambda each: last.foes.index(each.id) if last else 0
        )
        if not attackers:
            raise RuleError("`defend` needs a foe to attack. Name one with `against`.")
        asks = asking.defence(table, person, party, self.defend)
        attack = {who: replace(ask, opponent=foes.of(attackers[0])) for who, ask in asks.items()}
        return Plan([each.id for each in party], named, attack, everyone)
