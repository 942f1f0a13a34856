"""Whether a signature of today accepts every call that a released one did."""

from inspect import Parameter, signature

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def read(parameters):
    """A signature from text such as `a, b=1, *, c=...`, where `...` is any default."""
    return signature(eval(f"lambda {parameters}: None", {"__builtins__": {}}))


def _named_as(then, now):
    """`now`, with the old name for each parameter that no caller could ever name."""
    pairs = zip(then.parameters.values(), now.parameters.values(), strict=False)
    names = {n.name: o.name for o, n in pairs if o.kind is n.kind is Parameter.POSITIONAL_ONLY}
    renamed = (each.replace(name=names.get(name, name)) for name, each in now.parameters.items())
    return now.replace(parameters=list(renamed))


def breaks(then, now):
    """Each way in which `now` refuses or misreads a call that `then` took."""
    now = _named_as(then, now)
    places, kinds = list(now.parameters), {each.kind for each in now.parameters.values()}
    had_rest = any(each.kind is Parameter.VAR_POSITIONAL for each in then.parameters.values())
    for place, old in enumerate(then.parameters.values()):
        new = now.parameters.get(old.name)
        if old.kind in STARRED:
            if old.kind not in kinds:
                yield f"{old} is gone"
        elif new is None:
            yield f"{old.name} is gone"
        elif new.kind is not old.kind:
            yield f"{old.name} is now {new.kind.description}"
        elif old.kind in POSITIONAL and places[place : place + 1] != [old.name]:
            yield f"{old.name} has moved"
        elif old.default is not Parameter.empty and new.default is Parameter.empty:
            yield f"{old.name} is now required"
        elif old.default not in (Parameter.empty, ...) and new.default != old.default:
            yield f"{old.name} now defaults to {new.default!r}"
    for new in now.parameters.values():
        if new.name in then.parameters or new.kind in STARRED:
            continue
        if new.default is Parameter.empty:
            yield f"{new.name} is new and required"
        elif had_rest and new.kind in POSITIONAL:
            yield f"{new.name} takes a value meant for the starred parameter"
