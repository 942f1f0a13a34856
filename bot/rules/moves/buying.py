"""Buying one of `bot.rules.wares`, by the move that its command would make."""

from bot.rules.events import Purpose
from bot.rules.moves import doom, fortune
from bot.rules.sheets import Gift
from bot.rules.turn import Turn
from bot.rules.wares import Ware


def with_fortune(turn: Turn, ware: Ware) -> None:
    who, borrow = ware.who, ware.price.borrow
    match ware.purpose:
        case Purpose.GIFT:
            fortune.use_gift(turn, who, Gift(ware.name, ware.price.cost), borrow)
        case Purpose.DAMAGE if ware.grit:
            fortune.grit_damage(turn, who, ware.name)
        case Purpose.DAMAGE:
            fortune.reduce_damage(turn, who, ware.name, 1, borrow)
        case Purpose.SHUFFLE:
            fortune.shuffle(turn, who, borrow)
        case other:
            fortune.spend(turn, who, other, 1, borrow)


def with_doom(turn: Turn, ware: Ware) -> None:
    match ware.purpose:
        case Purpose.GIFT:
            doom.use_gift(turn, ware.who, Gift(ware.name, ware.price.cost))
        case Purpose.DAMAGE:
            doom.reduce_damage(turn, ware.who, ware.name)
        case Purpose.RISK if ware.who:
            doom.raise_risk(turn, 1, ware.who, ware.test)
        case Purpose.RISK:
            doom.raise_risk_of_call(turn, ware.test)
        case Purpose.SHUFFLE:
            doom.shuffle(turn)
        case _:
            doom.survive(turn, ware.who)
