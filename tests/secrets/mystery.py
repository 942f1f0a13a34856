"""A random game. One seed decides what is done in the open, and another what is done in secret."""

import re
from random import Random

from discord import PermissionOverwrite

from bot.rules.cards import SUITS
from bot.rules.judge import Quality
from cogs.characters.sheet_reader import form
from tests.parlour import Answer, as_it_comes, labels
from tests.secrets.onlookers import Onlookers

CAST = {
    "the ghul": (4, {"qualities": "8 7 6 5", "skills": "Claws 1 clubs", "gifts": "Dread 1"}),
    "Mr Sallow": (2, {"qualities": "hearts 9", "gifts": "Charm 1"}),
    "thug": (1, {}),
}
TWINS = ["Dr Crane", "Mother Vey"]  # met before the game begins, and alike but for their wounds
MASKS = ["the stranger", "a veiled lady"]
HIDDEN = [
    *("Guard Captain Holt, the traitor", "the ghul's master", "Mrs Sallow", "thug captain"),
    *("thug 2", "the stranger", "Basilisk", "Ada's double", "the ghoul", "a veiled lord"),
]
TYPED = [*CAST, *MASKS, *HIDDEN, "a guard", "holt", "ghul", "salow", "thugs", "bas", "narrator"]
QUALITIES = [suit.value for suit in SUITS]
DETAILS = ("name", "qualities", "skills", "gifts", "last")


class Dealer(Random):
    """Open draws have a stream of their own, which no secret draw moves on."""

    def __init__(self, seed):
        super().__init__()
        self.source, self.barren = Random(seed), False

    def sample(self, deck, count):
        shuffled = self.source.sample(deck, len(deck))
        if self.barren:  # the pools are everyone's, so they must not depend on the Quality
            shuffled.sort(key=lambda card: any(Quality(s, 6).earns(card) for s in SUITS))
        return shuffled[:count]


class Mystery:
    def __init__(self, p, seed, secret_seed):
        self.p, self.seed, self.secret = p, seed, Random(secret_seed)
        self.open = Random(seed)
        self.players = [p.ada, p.basil, p.cora]

    async def play(self, steps):
        """Give the onlookers, with all that they read."""
        await self._prepare()
        acts = [act for act, weight in self._acts().items() for _ in range(weight)]
        for step in range(steps):
            self.open = Random(f"{self.seed} {step}")
            act = self.open.choice(acts)
            self.seen.note(f"step {step}: {act.__name__}")
            await self.scheme()
            await act()
            self.seen.channel(self.p.channel)
            self.seen.thread(self.rooms[0])
            await self.open_panels(self.players[1 + step % 2])
        await self.scheme()
        await self.remind()
        await self.look_at_everything()
        await self.end_story()
        await self.look_at_everything()
        await self._ask(self.p.cora, "story chronicle", story="The Ghul")
        return self.seen

    def _acts(self):
        return {
            self.test: 4, self.call: 3, self.round: 2, self.press: 8, self.enter: 3, self.exit: 1,
            self.condition: 2, self.doom: 1, self.answer: 1, self.undo: 2, self.own_undo: 1,
            self.reveal: 1, self.share: 1, self.look: 4, self.guess: 4, self.type: 1,
            self.remind: 1, self.in_private: 4, self.end_story: 1, self.disguise: 4,
            self.risk_an_invitation: 3, self.take_a_turn: 4, self.write: 2,
        }  # fmt: skip

    async def _prepare(self):
        p = self.p
        await p.seat()
        shut = dict.fromkeys((p.basil, p.cora), PermissionOverwrite(view_channel=False))
        attic = p.guild.create_text_channel("attic", overwrites=shut)
        self.rooms = [await p.thread("cellar", private=True), attic]
        self.seen = Onlookers(p, p.channel, *self.rooms)
        await p.ask(p.cora, "my orders", late="repeat")
        await p.look_first(False, p.cora)
        await p.do(p.narrator, "table link", channel=self.rooms[1], private=True)
        opposition = "contest" if self.seed % 3 == 1 else "foils"
        await p.ask(
            p.narrator, "table settings", opposition=opposition, pictures=self.seed % 4 == 0
        )
        for player in self.players:
            await p.edit(player, skills="Weaponry 1 clubs\nLore 1 hearts", last="3")
        for name in self.secret.sample(list(CAST), len(CAST)):
            await p.prepare(name, CAST[name][0], **CAST[name][1])
        for name in TWINS:
            await p.prepare(name, 3, gifts="Fever 1")
            await p.do(p.narrator, "antagonist enter", name=name)
        await p.do(p.narrator, "condition", who=TWINS[0], name="Hurt", level=2)
        await p.do(p.narrator, "antagonist exit", name=TWINS[self.seed % 2])
        await p.prepare("Judge Orrin", 3, gifts=f"Fever 1\n> Plot {self.secret.random()}")
        self.wearer = self.secret.choice([*TWINS, "Judge Orrin"])
        self.cast = {each.id: each.sheet for each in (await p.table()).antagonists}
        for name in self.secret.sample(HIDDEN, 3):
            await p.prepare(name, self.secret.randint(1, 9))

    # Doing things as a person would.

    def _some(self, **options):
        return {name: value for name, value in options.items() if self.open.random() < 0.5}

    def _heard(self, person, heading, answer):
        if person in (self.p.basil, self.p.cora):
            self.seen.answer(f"{person.name}: {heading}", answer)
        return answer

    async def _ask(self, person, command, **options):
        answer = await self.p.ask(person, command, **options)
        return self._heard(person, f"/{command} {options}", answer)

    async def _press(self, person, message, place):
        posted = getattr(message, "posted", message)
        label = labels(posted)[place]
        if labels(posted).count(label) > 1:
            return None
        return self._heard(person, label, await self.p.press(person, posted, label))

    async def _follow(self, person, answer, depth=3):
        """Fill in a form, or press one of a private reply's buttons."""
        if answer and answer.modal:
            values = {}
            for field in (label["component"] for label in answer.modal["components"]):
                value = as_it_comes(field)
                if field.get("options") and self.open.random() < 0.6:
                    value = [self.open.choice(field["options"])["value"]]
                if value or field.get("required"):
                    values[field["custom_id"]] = value or (
                        [field["options"][0]["value"]] if "options" in field else "2"
                    )
            result = await person.submit_modal(answer.result, values)
            self._heard(person, "submits", Answer(self.p.env, result, answer.pressed))
        elif answer and answer.panel and labels(answer.panel) and depth and person in self.players:
            place = self.open.randrange(len(labels(answer.panel)))
            await self._follow(person, await self._press(person, answer.panel, place), depth - 1)

    async def _narrate(self, command, **options):
        """Asked about a secret, the narrator does what they would have done without it."""
        answer = await self.p.ask(self.p.narrator, command, **options)
        if answer.private and re.search("in a private place, so|has gone by", answer.text):
            own = [label for label in answer.labels if "not on file" not in label][-1]
            return await self.p.press(self.p.narrator, answer, own)
        if answer.private and any("not on file" in label for label in answer.labels):
            return await self.p.press(self.p.narrator, answer, "not on file")
        return answer

    async def _met(self):
        return sorted(each.seen_as() for each in (await self.p.table()).antagonists if each.known)

    async def _foe(self):
        """One that players have met, or one of the cast, as it was prepared."""
        await self._restore()
        return self.open.choice([*CAST, *await self._foes_met()])

    async def _foes_met(self):
        """Without the twins, whose names a narrator cannot type without meaning a disguise."""
        return [name for name in await self._met() if name not in TWINS]

    async def _restore(self):
        """A narrator's use shows the present sheet, so first put back what was edited."""
        table = await self.p.table()
        for each in table.originals:
            if each.sheet != self.cast.get(each.id, each.sheet):
                texts = form.write(table.settings, self.cast[each.id])
                await self._edit(each, **dict(zip(DETAILS, texts, strict=True)))

    async def _edit(self, antagonist, **edits):
        form = await self.p.ask(self.p.narrator, "antagonist edit", name=antagonist.name)
        if form.modal and form.fields[0] == antagonist.name:
            assert (await self.p.submit(self.p.narrator, form, **edits)).private

    async def _acted(self, command, **options):
        """Whether the narrator's command was carried out, which a private reply does not say."""
        before = await self._counter()
        await self.p.ask(self.p.narrator, command, **options)
        return await self._counter() != before

    async def _counter(self):
        return (await self.p.dump())[0][1]

    # What differs between the games of a pair.

    async def scheme(self):
        """Do a few things in secret, and take some of them back."""
        p, dealt = self.p, self.p.rng.source
        p.rng.source = self.secret
        for _ in range(self.secret.choice([0, 0, 1, 1, 2])):
            before = await self._counter()
            filed = [each for each in (await p.table()).originals if each.name != "Judge Orrin"]
            plot = self.secret.choice([self._hide, self._alter, self._alter, self._test_secretly])
            await plot(self.secret.choice(filed))
            await self._write_in_secret(self.secret.choice(filed))
            if self.secret.random() < 0.2 and await self._counter() != before:
                assert (await p.confirm(p.narrator, "undo")).private
        p.rng.source = dealt

    async def _write_in_secret(self, antagonist):
        """None of this is an action, so there is nothing to undo."""
        p, words = self.p, f"Plot {self.secret.random()}"
        how = self.secret.choice([{"secret": True}, *({"at": room} for room in self.rooms)])
        await p.ask(p.narrator, "journal add", title=words, **how)
        await p.ada.send(self.secret.choice(self.rooms), words)
        sheet = await p.ask(p.narrator, "sheet show", who=antagonist.name)
        if "Notes" in sheet.labels and "Share" not in sheet.labels:
            await p.fill(p.narrator, await p.press(p.narrator, sheet, "Notes"), notes=words)

    async def _hide(self, antagonist):
        p, name = self.p, self.secret.choice(HIDDEN)
        if antagonist.id in self.cast or antagonist.name in await self._met():
            await p.ask(p.narrator, "antagonist add", name=name, rank=self.secret.randint(1, 9))
        elif not antagonist.name.startswith("thug"):  # which may also name a copy on stage
            await p.ask(p.narrator, "antagonist remove", name=antagonist.name)

    async def _alter(self, antagonist):
        if not antagonist.known and antagonist.name in await self._met():
            return  # the name would open the sheet of the one that players know by it
        secret = self.secret
        edits = {
            "last": str(secret.randint(1, 9)),
            "qualities": " ".join(str(secret.randint(2, 10)) for _ in SUITS),
            "skills": f"Poison {secret.randint(1, 3)} {secret.choice(QUALITIES)}",
            "name": f"{secret.choice(['Lord', 'Sister', 'Doctor'])} {secret.choice('VWXYZ')}ane",
        }
        await self._edit(antagonist, **dict(secret.sample(list(edits.items()), 2)))

    async def _test_secretly(self, antagonist):
        who = self.secret.choice(["everyone", "Basil", "Cora"])
        command, options = self.secret.choice(
            [
                ("call", {"who": who, "against": antagonist.name, "note": "Is he lying?"}),
                ("call", {"who": who}),
                ("test", {"as_": antagonist.name}),
            ]
        )
        quality = self.secret.choice(QUALITIES)
        answer = await self.p.ask(self.p.narrator, command, quality=quality, secret=True, **options)
        assert answer.private

    async def in_private(self):
        """Ada draws the same cards in both games, for another test against another foe."""
        p, secret, at = self.p, self.secret, self.open.choice(self.rooms)
        await self._restore()
        foe = secret.choice([*CAST, "the mole", "the abbot"])
        if foe not in CAST:
            await p.ask(p.narrator, "antagonist add", at=at, name=foe, rank=1)
        asked = {"quality": secret.choice(QUALITIES), "risk": secret.randint(1, 3)}
        # No sheet has this rank, so every foe answers with the same number of cards.
        asked |= {"against": foe, "rank": 10, "note": f"Beware {foe}", "at": at}
        p.rng.barren = True
        command, whose = self.open.choice(
            [("test", {"as_": "Ada", "play": "keep-fortune"}), ("call", {"who": "Ada"})]
        )
        made = await self._acted(command, **whose, **asked)
        if not made:  # the name may fit several, and both games must have their test
            made = await self._acted(command, **whose, **asked | {"against": "a wolf"})
        if self.open.random() < 0.7:
            await p.ask(p.ada, "draw", at=at, **self._some(play="keep-fortune"))
        p.rng.barren = False
        if made and secret.random() < 0.5:
            mask = f"the {secret.choice(['monk', 'nun'])}"
            await p.ask(p.narrator, "antagonist enter", at=at, name=foe, as_=mask)
            await p.ask(p.narrator, "track", at=at, name=f"Ritual of {foe}", add=1)
        if made and secret.random() < 0.5:
            await self._fight_in_private(at, foe)

    async def _fight_in_private(self, at, foe):
        """Nobody draws, since the decks are everyone's. The round may be left open."""
        p, secret = self.p, self.secret
        if any(test.scene == str(at.id) and not test.hand for test in (await p.table()).awaited):
            return  # it might lapse, and then Ada would draw for it in only one of the games
        fight = {"at": at, "who": "Ada", "against": foe, "note": f"Down with {foe}"}
        if not await self._acted("round", defend=secret.choice(QUALITIES), **fight):
            return
        if "Pass" in (panel := await p.my_turn(p.ada, at)).labels:  # not with a hand to play
            await p.press(p.ada, panel, "Pass")
        defence = (await p.table()).round_at(str(at.id)).id
        assert (await p.ask(p.narrator, "cancel", who=f"Ada #{defence}")).private
        if secret.random() < 0.5:
            await p.ask(p.narrator, "round", at=at, end=True)

    async def risk_an_invitation(self):
        """Do in the private thread all that might mention those who are not in it."""
        p, at = self.p, self.rooms[0]
        # Something secret to read there, should anyone be let in.
        await p.env.bot.get_partial_messageable(at.id).send(f"Plot {self.secret.random()}")
        before = await self._counter()
        command, options = self.open.choice(
            [
                ("round", {"note": f"Beware {self.secret.random()}"}),
                ("call", {"who": "everyone", "quality": "clubs"}),
                ("call", {"who": "Basil", "quality": "clubs"}),
                ("condition", {"who": "Basil", "name": "Cursed", "add": 1}),
                ("status", {}),
            ]
        )
        answer = await p.ask(p.narrator, command, at=at, **options)
        for label in ("Call, but add nobody", "Share"):
            if label in answer.labels:
                await p.press(p.narrator, answer, label)
        self.seen.thread(at)
        if self.open.random() < 0.3:
            await self.remind()
        if await self._counter() != before:
            await p.confirm(p.narrator, "undo", at=at)

    async def disguise(self):
        """Who wears the name differs between the games, and the narrator types the true one."""
        await self._restore()
        worn, copies = "the Plague Doctor", self.open.random() < 0.3
        entering = {"as_": "a monk", "count": 2} if copies else {"as_": worn}
        await self._narrate("antagonist enter", name=self.wearer, **entering)
        table = await self.p.table()
        staged = [
            each for each in table.antagonists if each.name == self.wearer and each.on_stage()
        ]
        name = f"{self.wearer}s" if copies else self.wearer if len(staged) == 1 else worn
        command, options = self.open.choice(
            [
                ("round", {"against": name, "defend": "Weaponry"}),
                ("condition", {"who": name, "name": "Hurt", "add": 1}),
                ("antagonist exit", {"name": name}),
                ("call", {"who": "Basil", "quality": "clubs", "against": name}),
                ("doom gift", {"who": name, "name": "Fever"}),
            ][: 3 if copies else None]
        )
        await self._narrate(command, **options)
        if copies:
            await self._narrate("antagonist exit", name="monks")

    # Open play.

    async def test(self):
        player = self.open.choice(self.players)
        against = self.open.choice([*await self._met(), self.open.choice(TYPED)])
        options = self._some(against=against, play="keep-fortune", skill="Weaponry")
        options |= self._some(quality=self.open.choice(QUALITIES)) if options else {}
        await self._follow(player, await self._ask(player, "test", **options))

    async def call(self):
        foe, who = await self._foe(), self.open.choice(["everyone", "Basil", "Ada, Cora"])
        against = self.open.choice(
            [{}, {"against": foe}, {"against": "a guard", "rank": 2}, {"against": "narrator"}]
        )
        await self._narrate("call", who=who, quality=self.open.choice(QUALITIES), **against)

    async def round(self):
        await self._narrate("round", against=await self._foe(), **self._some(defend="Weaponry"))

    async def answer(self):
        foe, quality = await self._foe(), self.open.choice(QUALITIES)
        if self.open.random() < 0.3:
            await self._narrate("test", as_=foe, quality=quality)
        else:
            await self._ask(self.p.cora, "test", quality=quality)
            await self._narrate(self.open.choice(["foil", "contest"]), against=foe, who="Cora")

    async def press(self):
        offering = [each for each in self.p.public() if labels(each)]
        if not offering:
            return
        message = self.open.choice(offering[-3:])
        place = self.open.randrange(len(labels(message)))
        person = self.open.choice(self.players)
        if labels(message)[place] in ("Next round", "End fight", "End rounds", "Answer this hand"):
            person = self.p.narrator
            await self._restore()
        await self._follow(person, await self._press(person, message, place))

    async def take_a_turn(self):
        person = self.open.choice(self.players)
        await self._follow(person, self._heard(person, "My turn", await self.p.my_turn(person)))

    async def write(self):
        p, words = self.p, f"Clue {self.open.random()}"
        await p.basil.send(p.channel, words)
        written = await p.ask(p.narrator, "journal add", title=words, **self._some(secret=True))
        await self.scheme()
        if "Reveal" in written.labels:
            await p.press(p.narrator, written, "Reveal")

    async def enter(self):
        await self._restore()
        how = self.open.choice([{}, {"count": 2}, {"as_": self.open.choice(MASKS)}])
        await self._narrate("antagonist enter", name=self.open.choice(list(CAST)), **how)

    async def exit(self):
        name = self.open.choice(["everyone", *await self._foes_met()])
        await self._narrate("antagonist exit", name=name)

    async def condition(self):
        who = self.open.choice(["Basil", "Cora", *await self._foes_met()])
        await self._narrate("condition", who=who, name="Hurt", add=1)

    async def doom(self):
        await self._narrate("table tokens", from_="pool", to="Doom", amount=1)
        for who in (await self._foes_met())[:1]:
            await self._narrate(self.open.choice(["doom survival", "doom damage"]), who=who)
            await self._narrate("doom gift", who=who, name="Dread", amount=1)
        await self._narrate("doom risk")

    async def reveal(self):
        p, foe = self.p, await self._foe()
        made = await self._narrate("call", who="Cora", quality="hearts", against=foe, secret=True)
        if "Reveal" in made.labels:
            await self.scheme()
            await p.press(p.narrator, made, "Reveal")

    async def undo(self):
        """The narrator takes back an open action, and so first the secret ones made since."""
        p, before = self.p, len(self.p.public())
        await self.open.choice([self.call, self.round, self.enter, self.condition, self.exit])()
        if len(p.public()) > before:
            await self.scheme()
            while (await p.confirm(p.narrator, "undo")).private:
                pass

    async def own_undo(self):
        await self._ask(self.p.basil, "condition", who="Basil", name="Tired", add=1)
        await self.scheme()
        question = await self._ask(self.p.basil, "undo")
        await self.scheme()
        await self._follow(self.p.basil, question)

    async def share(self):
        command = self.open.choice(["status", "odds"])
        options = {}
        if command == "odds":
            await self._restore()
            against = self.open.choice(await self._foes_met() or ["narrator"])
            options = {"as_": "Basil", "quality": "clubs", "against": against}
        shown = await self.p.ask(self.p.narrator, command, **options)
        await self.scheme()
        if "Share" in shown.labels:
            await self.p.press(self.p.narrator, shown, "Share")

    async def remind(self):
        await self.p.wait(49)
        self.seen.channel(self.p.channel)

    async def end_story(self):
        await self.p.confirm(self.p.narrator, "story end")
        await self.p.do(self.p.narrator, "story start", title="The Sequel")
        self.seen.channel(self.p.channel)

    # Looking things up.

    def _lookups(self):
        whose = [("log", {"who": who}) for who in ("Ada", "Basil")]
        plain = ("status", "log", "my turns", "help", "journal show", "story chronicle")
        return [*((command, {}) for command in plain), ("journal show", {"search": "plot"}), *whose]

    async def open_panels(self, person):
        """My turn and Spend, with their menus, and the Act form, which lists the foes."""
        await self._unfold(person, self._heard(person, "My turn", await self.p.my_turn(person)))

    async def _unfold(self, person, shown):
        for place, label in enumerate(shown.labels):
            if label in ("Act", "Spend") or label.endswith("…"):
                opened = await self._press(person, shown, place)
                if opened and not opened.modal:
                    await self._unfold(person, opened)

    async def look(self):
        person, (command, options) = (
            self.open.choice(each) for each in (self.players[1:], self._lookups())
        )
        await self._follow(person, await self._ask(person, command, **options))

    async def guess(self):
        """A player types a name that may be hidden, or near one that is."""
        for name in (self.open.choice(TYPED), self.open.choice(await self._met() or TYPED)):
            command, options = self.open.choice(
                [
                    ("odds", {"quality": "clubs", "against": name}),
                    ("odds", {"quality": "hearts", "against": name}),
                    ("odds", {"quality": "clubs", "against": name, "rank": 3}),
                    ("test", {"quality": "clubs", "against": name, "rank": 2}),
                    ("test", {"quality": "clubs", "as_": name}),
                    ("sheet show", {"who": name}),
                    ("condition", {"who": name, "name": "Hurt", "level": 1}),
                    ("antagonist add", {"name": name, "rank": 1}),
                    ("antagonist remove", {"name": name}),
                    ("deck", {"who": name}),
                ]
            )
            await self._follow(self.p.cora, await self._ask(self.p.cora, command, **options))

    async def type(self):
        text = self.open.choice(["", self.open.choice(TYPED)[:5]])
        await self.seen.suggestions(self.p.basil, text, self.open.choice(TYPED))

    async def look_at_everything(self):
        p = self.p
        for command, options in self._lookups():
            shown = await self._ask(p.basil, command, **options)
            for label in ("Older", "Older", "Recap so far") if command == "log" else ():
                if label in shown.labels:
                    shown = await self._press(p.basil, shown, shown.labels.index(label))
        for name in await self._met():
            await self._ask(p.basil, "odds", quality="clubs", against=name)
        for person in self.players[1:]:
            await self.open_panels(person)
        await self.seen.suggestions(p.basil, "", "the ghul")
        exported = await p.ask(p.narrator, "table export")
        self.seen.note("transcript", exported.file(".txt").decode())
