"""Every Python name that the release offered still imports, and takes the calls that it took."""

import inspect
from functools import reduce
from importlib import import_module

import pytest

from tests.release.databases import FIXTURES


def problem_with(line):
    module, _, rest = line.partition(" ")
    name, _, parameters = rest.partition("(")
    try:
        value = reduce(getattr, name.split("."), import_module(module))
        if parameters:
            check_calls(parameters.removesuffix(")"), value)
    except (ImportError, AttributeError, TypeError) as error:
        return f"{line}: {error}"
    return None


def check_calls(parameters, function):
    """Raises a TypeError if some call that suits the parameters does not suit the function."""
    old = inspect.signature(eval(f"lambda {parameters}: None")).parameters.values()
    new = inspect.signature(function)
    named = [each for each in old if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    for passed in (named, [each for each in named if each.default is each.empty]):
        for positional in (("POSITIONAL_ONLY",), ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")):
            arguments = [each.name for each in passed if each.kind.name in positional]
            keywords = {each.name: each.name for each in passed if each.name not in arguments}
            for name, value in new.bind(*arguments, **keywords).arguments.items():
                if name in {each.name for each in named} and value != name:
                    raise TypeError(f"{name} is given what was meant for {value}")
    for each in old:
        if each not in named and each.kind not in {now.kind for now in new.parameters.values()}:
            raise TypeError(f"{each} is no longer taken")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_released_name_imports_and_takes_its_old_calls():
    lines = (FIXTURES / "names.txt").read_text().splitlines()
    assert len(lines) > 500
    problems = [problem for line in lines if (problem := problem_with(line))]
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(
    "line", ["json.gone loads", "json gone", "json JSONDecoder.gone", "json loads(text)"]
)
def test_a_lost_name_is_noticed(line):
    assert problem_with(line)


@pytest.mark.parametrize(
    ("parameters", "function"),
    [
        ("a, b", lambda a: None),
        ("a", lambda b: None),
        ("a", lambda a, b: None),
        ("a, b", lambda b, a: None),
        ("a, b", lambda a, *, b: None),
        ("a, b=...", lambda a, b: None),
        ("a, *rest", lambda a: None),
    ],
)
def test_a_call_that_no_longer_binds_is_noticed(parameters, function):
    with pytest.raises(TypeError):
        check_calls(parameters, function)
