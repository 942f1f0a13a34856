"""The one way to ask, and the one place where typed text waits.

A question is a refusal with choices. The request is stored as a draft, and each choice is a button
that makes it again, with some options changed or with `answers` that no option can give. So a
handler asks by raising, and finds what was chosen in `ctx.answers`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.chat.request import Request
from bot.render import markup, verbs
from bot.render.message import MOST_BUTTONS, Button, Message, Style
from bot.rules.errors import Choice, RuleError
from bot.rules.views import View
from bot.store import drafts
from bot.store.drafts import Draft
from bot.store.files import StoreError


class Question(RuleError):
    """A refusal whose lines are already worded and escaped, such as a preview."""

    def __init__(
        self, lines: Sequence[str], *choices: Choice, files: Sequence[tuple[str, bytes]] = ()
    ) -> None:
        self.lines = lines
        super().__init__("")
        self.choices, self.files = choices, files

    def word(self, escape: Callable[[str], str]) -> str:
        return "\n".join(self.lines)


def confirmation(
    request: Request,
    view: View,
    lines: Sequence[str],
    label: str,
    files: Sequence[tuple[str, bytes]] = (),
) -> Question:
    """Return a question whose yes holds only until the table's next action."""
    again = [] if confirmed(request, view) is None else ["Someone has acted since I asked."]
    yes = Choice(label, answers=as_of(view.id, view.counter), dangerous=True)
    return Question([*again, *lines], yes, files=files)


def changed_meanwhile(request: Request, what: str, text: str, form: verbs.Form) -> Question:
    """Return the refusal of a form whose text someone else has changed. It reopens as `form`."""
    request.redraft(form)
    lead = f"{what} changed while your form was open, so nothing was saved."
    return Question([f"{lead} Saving again puts your text in place of this:", *markup.quoted(text)])


def as_of(table: int, counter: int) -> dict[str, int]:
    """Return the answers of a yes that was given when a table stood at this counter."""
    return {f"table {table}": counter}


def confirmed(request: Request, view: View) -> int | None:
    """Return the table's counter as it was when a `confirmation` was asked, if one was."""
    return request.answers.get(f"table {view.id}")


async def offer(request: Request, refusal: Message, choices: Sequence[Choice] = ()) -> Message:
    """Return a refusal with a button for each choice, and with a way back to a form's text."""
    draft, is_form = request.draft, isinstance(request.verb, verbs.Form)
    usable = (_usable(draft, choice, request.answers) for choice in choices) if draft else ()
    choices = [choice for choice in usable if choice][: MOST_BUTTONS - 1]
    if draft is None or not (choices or is_form):
        return with_text_returned(request, refusal)
    try:
        draft = replace(draft, choices=tuple(choices))
        id = await request.store.run(drafts.keep, request.origin, request.interaction.id, draft)
    except StoreError:  # the refusal still says what to type
        return with_text_returned(request, refusal)
    buttons: list[Button] = [
        verbs.Retry(id, place).button(choice.label, 0, _style(choice))
        for place, choice in enumerate(choices)
    ]
    if is_form:
        buttons.append(verbs.ReopenForm(id).button("Back to my form"))
        if len(buttons) <= 2 and buttons[0].style is Style.PLAIN:  # there is one way on
            buttons[0] = replace(buttons[0], style=Style.MAIN)
    return replace(refusal, buttons=[*buttons, *refusal.buttons])


def with_text_returned(request: Request, refusal: Message) -> Message:
    """Return a refusal that quotes what was typed in a form which cannot be opened again."""
    texts = (text for text in request.form_values.values() if isinstance(text, str))
    quoted = [line for text in texts for line in markup.quoted(text)]
    return (
        replace(refusal, lines=[*refusal.lines, "You had typed:", *quoted]) if quoted else refusal
    )


def _style(choice: Choice) -> Style:
    return Style.DANGER if choice.dangerous else Style.PLAIN


def _usable(draft: Draft, choice: Choice, answers: Mapping[str, int]) -> Choice | None:
    """Return the choice as it is stored, with earlier answers; or None if it fits no option."""
    texts = {name: v for name, v in draft.options.items() if isinstance(v, str) and name != "note"}
    options = choice.correct(texts) if choice.typed else choice.options
    if (choice.typed and not options) or not options.keys() <= draft.options.keys():
        return None
    return Choice(
        choice.label, options, answers={**answers, **choice.answers}, dangerous=choice.dangerous
    )
