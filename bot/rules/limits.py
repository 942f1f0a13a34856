"""How far each number may go."""

from dataclasses import dataclass

from bot.rules.errors import RuleError

PROTAGONISTS = 12
SHEETS_KEPT = 100
ANTAGONISTS = 50
NARRATORS = 8
SKILLS = 40
GIFTS = 20
CONDITIONS = 10
PENDING = 5
ORDERS_IN_A_ROW = 3  # after which their player is marked away
COPIES = 24
GUISES = 24
FORMER_NAMES = 5  # of one antagonist in one room
ROOMS = 100  # in which one antagonist has been met
TRACKS = 10
ROUNDS = 12
FORM_ENTRIES = 200  # in Attacks, and in Damage. Every table waits while a form is read
# What a story remembers. Past these it forgets the oldest, so that a round left open does not grow.
FINISHED_CALLS = 200
ROUND_ACTIONS = 3  # of one protagonist
ROUND_SPENDS = 24
ROUND_FALLS = 3
ROUND_CARRIED = 24  # results of earlier rounds
COPIES_GONE = 200
UNMASKINGS = 200

# What follows from those.
FOES = ANTAGONISTS + COPIES + GUISES
TESTS = PROTAGONISTS * (2 * PENDING + 2)
CALLS = FINISHED_CALLS + TESTS + ROUNDS
EVENTS = 250  # in one action
NAME = 50
TITLE = 100
NOTE = 300
PAGE = 4000  # a sheet's Notes, or an entry of the journal: all that a form's field holds
DESCRIPTION = 600  # of one Gift
DESCRIPTIONS = 2300  # of all a sheet's Gifts, so that they fit one field with the Gifts' names

# Entries in a table's journal. Those that not all can read have as many again of their own, so
# that a full journal tells of no secret.
JOURNAL = 500


@dataclass(frozen=True)
class Span:
    what: str
    low: int
    high: int

    def check(self, number: int) -> int:
        if not self.low <= number <= self.high:
            raise RuleError(
                f"{self.what} runs from {self.low} to {self.high}, so {number} will not do. "
                "Pick a number in that range."
            )
        return number

    def clamp(self, number: int) -> int:
        return max(self.low, min(self.high, number))


RATING = Span("A rating", 2, 14)
LEVEL = Span("A skill's level", 0, 5)
HAND = Span("A hand's size", 1, 12)
EXTRA = Span("The number of extra cards", -11, 11)
BASE_CARDS = Span("The number of base cards", 0, 12)
RISK = Span("Risk", 1, 5)
RAISED_RISK = Span("Risk, even with Doom,", 1, 99)
RANK = Span("A rank", 1, 20)
AMOUNT = Span("An amount", 1, 60)
COST = Span("A cost", 0, 60)
BORROW = Span("The number of tokens borrowed", 0, 60)
BOUGHT = Span("The number of bought successes", 0, 99)
GRIT = Span("Grit", 0, 99)
CONDITION = Span("A condition's level", 0, 20)
REMIND_AFTER = Span("The wait before a reminder, in hours,", 0, 720)
COUNT = Span("The number of copies", 1, 12)
CHANGE = Span("A change of level", -20, 20)
TRACK = Span("A track's count", 0, 99)
TRACK_STEP = Span("A change to a track", -99, 99)


@dataclass(frozen=True)
class AtMost:
    """Annotates a stored field with the most that play puts in it: items, letters or a number.

    Only an import is held to it, so that no stored table can become unreadable.
    """

    most: int
