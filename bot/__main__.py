"""The command line."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from bot.hosting import config, restoring
from bot.parse import cards_and_numbers, test_options
from bot.render import markup
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent
from bot.rules.judge import LowFoils
from bot.rules.table import Settings
from bot.store import files
from cogs.draws import text
from cogs.draws.parse import JudgeOptions


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nevermore", description="The cards of Nevermore. With no command, serves Discord."
    )
    parser.add_argument("--version", action="version", version=version("nevermore-bot"))
    parser.set_defaults(run=_serve)
    commands = parser.add_subparsers(title="commands", metavar="")

    demo = commands.add_parser("demo", help="play at a simulated table in the browser")
    demo.add_argument("--port", type=int, help="where to serve it (default: any free port)")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    demo.set_defaults(run=_demo)

    doctor = commands.add_parser("doctor", help="find what is wrong with the set-up")
    doctor.set_defaults(run=_doctor)

    judge = commands.add_parser("judge", help="judge typed cards")
    chances = commands.add_parser("odds", help="exact odds, from full decks")
    for each in (judge, chances):
        each.add_argument("--quality", required=True, help="a suit")
        each.add_argument("--rating", required=True, help="2 to 14, or J, Q, K, A")
        each.add_argument("--bought", type=int, default=0, help="successes bought")
        each.add_argument("--risk", type=int, default=1, help="successes needed")
        each.add_argument(
            "--low-foils", choices=[lowfoil.value for lowfoil in LowFoils], default="discard"
        )
        each.add_argument("--json", action="store_true", help="print for a program to read")
    judge.add_argument("--hand", required=True, nargs="+", help='such as "3D 5H 10C JD"')
    judge.add_argument("--foils", nargs="+", help="all the cards that the narrator drew")
    judge.set_defaults(run=_judge)
    chances.add_argument("--cards", required=True, type=int, help="cards drawn")
    chances.add_argument("--rank", type=int, help="the opponent's rank")
    chances.set_defaults(run=_odds)

    backup = commands.add_parser("backup", help="copy the database, even while the bot runs")
    backup.add_argument("file", type=Path, metavar="FILE", help="a file that does not exist yet")
    backup.set_defaults(run=_backup)

    restore = commands.add_parser("restore", help="put a backup back, while the bot is stopped")
    restore.add_argument("file", type=Path, nargs="?", metavar="FILE", help="default: the newest")
    restore.set_defaults(run=lambda args: restoring.restore(config.load(), args.file))

    afresh = commands.add_parser("afresh", help="begin with no games, where a database was lost")
    afresh.set_defaults(run=lambda _: restoring.begin_afresh(config.load()))
    return parser


def _serve(_: argparse.Namespace) -> None:
    from bot.hosting import first_run, serve  # slow, since they import discord.py

    settings = config.load()
    try:
        serve.serve(settings)
    except config.TokenError:
        if not first_run.can_ask():
            raise
        first_run.ask_for_token(had_one=bool(settings.token))
        serve.serve(config.load())


def _doctor(_: argparse.Namespace) -> int:
    from bot.hosting.doctor import doctor

    return 0 if doctor() else 1


def _demo(args: argparse.Namespace) -> None:
    try:
        from bot.demo import demo
    except ModuleNotFoundError as error:
        raise config.ConfigError(
            f'The demo needs {error.name}; run pip install ".[demo]" in the project\'s folder.'
        ) from None
    demo(args.port, browser=not args.no_browser)


def _judge(args: argparse.Namespace) -> None:
    settings = Settings(low_foils=LowFoils(args.low_foils))
    foils = " ".join(args.foils) if args.foils else None
    typed = JudgeOptions(
        args.quality, args.rating, " ".join(args.hand), foils, args.bought, args.risk
    )
    test = typed.read(settings)
    verdict = test.verdict
    if args.json:
        counts = {"successes": len(verdict.successes), "fortune": len(verdict.fortune)}
        print(json.dumps({**counts, "net": verdict.net, "outcome": verdict.outcome}))
    else:
        print(markup.plain("\n".join(text.word_judged(settings, test))))


def _odds(args: argparse.Namespace) -> None:
    settings = Settings(low_foils=LowFoils(args.low_foils))
    ask = Ask(
        test_options.quality(settings, args.quality), risk=limits.RAISED_RISK.check(args.risk)
    )
    if args.rank is not None:
        ask = replace(ask, opponent=Opponent(rank=limits.RANK.check(args.rank)))
    rating, cards = cards_and_numbers.rating(args.rating), limits.HAND.check(args.cards)
    asked = text.Question(settings, ask, rating, cards, bought=limits.BOUGHT.check(args.bought))
    if args.json:
        chances = asked.count(ask.opponent, asked.deck).chances(asked.bought, ask.risk)
        print(json.dumps({outcome: str(chance) for outcome, chance in chances.items()}))
    else:
        chart = [] if ask.opponent else text.word_chart(text.chart(asked))
        print(markup.plain("\n".join([*text.word_odds(asked), *chart])))


def _backup(args: argparse.Namespace) -> None:
    database, copy = config.load().database, args.file.expanduser()
    files.back_up(database, copy)
    print(f"Backed up {database} to {copy.resolve()}")


def main(argv: Sequence[str] | None = None) -> int:
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding="utf-8")  # a Windows pipe could not take the suit signs
    args = _parser().parse_args(argv)
    try:
        return args.run(args) or 0
    except (RuleError, config.ConfigError, files.StoreError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
