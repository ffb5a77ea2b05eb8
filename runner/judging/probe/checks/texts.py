"""What only the text can show: a budget that is promised, and hazards that may lie dormant."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from runner.judging.probe.report import Check, Finding, Severity

_STRINGS_AND_COMMENTS = re.compile(
    r'''""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|/\*.*?(?:\*/|\Z)|//[^\n]*'''
    r"|#(?!\s*define)[^\n]*",
    re.DOTALL,
)
_ASKING = r"(?:quer|question|guess|(?<![mt])ask(?:s|ed)?(?![a-z])|attempt|request)"
_DEFINITION = re.compile(r"#\s*define\s+(\w+)[ \t]+([^\n]*)|\b(\w+)\s*=(?!=)\s*([^\n;,]*)")
_QUERY_BOUND = re.compile(
    rf"(?=.*(?:max|most|lim|budget|allowed))(?=.*{_ASKING})|(?:max_?q|q_?max|q_?lim(?:it)?)$",
    re.IGNORECASE,
)
_ANY_BOUND = re.compile(r"k?_?limit", re.IGNORECASE)
_ANY_BUDGET = re.compile(r".*budget", re.IGNORECASE)
_MEASURE = re.compile(r"(?:len|length|size|val|value)$", re.IGNORECASE)
_READ_ARGUMENTS = re.compile(r"\b[rR]ead\w*\s*\(((?:[^()]|\([^()]*\))*)\)")
_PROMISE = re.compile(
    r"(?:at most|(?:no|not|\w+ not \w+) more than|up to|maximum of|limit of)\s+"
    rf"([^\s.]{{1,30}}(?:\s[^\s.]{{1,30}}){{0,3}}?)\s+{_ASKING}\w*",
    re.IGNORECASE,
)
_FACTOR = re.compile(r"([0-9]{1,18})(?:(e|\^|<<)([0-9]{1,2}))?")
_CHANCE = re.compile(
    r"\brandom_device\b|\b(?:srand|seed|setSeed|mt19937\w*\s+\w+)\s*[({][^;\n]{0,60}?"
    r"\b(?:time|clock|getpid|now)\s*\(|\burandom\b|\b(?:Random|seed)\(\s*\)"
)
_UNSYNCED = re.compile(r"sync_with_stdio\s*\(\s*(?:false|0)\s*\)")
_STDIO_WRITE = re.compile(r"\b(?:printf|puts|putchar)\s*\(")


class Mention(Struct, frozen=True):
    """A sign that the problem is meant to have a query budget."""

    quote: str
    """Finishes the sentence "No query limit is enforced, though ..."."""
    queries: int | None


def code_of(source: str) -> str:
    return _STRINGS_AND_COMMENTS.sub(" ", source)


def mentions(sources: Mapping[str, str], statements: Mapping[str, str]) -> list[Mention]:
    found = [
        Mention(f'{name} says "{" ".join(match[0].split())}"', _count(match[1]))
        for name, text in statements.items()
        for match in _PROMISE.finditer(text)
    ]
    for name, source in sources.items():
        code = code_of(source)
        defined = {m[1] or m[3]: m[2] or m[4] or "" for m in _DEFINITION.finditer(code)}
        for variable, value in defined.items():
            if _is_about_queries(code, variable, value) and _is_bound(code, variable, value):
                found.append(Mention(f"{name} defines `{variable}`", _count(value)))
    return found


def hazards(name: str, source: str) -> Iterator[Finding]:
    code = code_of(source)
    if chance := _CHANCE.search(code):
        yield Finding(
            Check.DETERMINISM,
            Severity.MINOR,
            f"{name} has `{chance[0]}`, which differs from run to run. No reply was seen to "
            "depend on it, but a rare one may.",
            "Take any seed from the test's input.",
        )
    if _UNSYNCED.search(code) and _STDIO_WRITE.search(code) and "cout" in code:
        yield Finding(
            Check.FLUSH,
            Severity.MINOR,
            f"{name} turns off sync_with_stdio and writes through both cout and stdio, so to "
            "flush one does not flush the other.",
            "Write through one of them, or leave sync_with_stdio on.",
        )


def _is_about_queries(code: str, variable: str, value: str) -> bool:
    """A name counts if it is set against the queries, or else if it bounds nothing else."""
    names_queries, is_budget = _QUERY_BOUND.match(variable), _ANY_BUDGET.match(variable)
    is_candidate = names_queries or is_budget or _ANY_BOUND.fullmatch(variable)
    if _MEASURE.search(variable) or not is_candidate:
        return False
    if re.search(rf"{_ASKING}\w*\W{{0,3}}[<>=]=?\s*{variable}\b", code, re.IGNORECASE):
        return True
    if names_queries:
        return not re.search(rf"\b{variable}\b", " ".join(_READ_ARGUMENTS.findall(code)))
    if is_budget and _is_spent_one_by_one(code, variable):
        return True
    return code.count(variable) == 1 and _count(value) is not None


def _is_spent_one_by_one(code: str, budget: str) -> bool:
    """As queries are, and money is not."""
    tallies = re.findall(rf"\b(\w+)[\s+]*(?:>=?|==)\s*{budget}\b", code)
    return _steps(code, budget, "-") or any(_steps(code, tally, r"\+") for tally in tallies)


def _steps(code: str, variable: str, sign: str) -> bool:
    """Whether the variable goes up or down by one somewhere."""
    step = rf"{sign}{sign}\s*{variable}\b|\b{variable}\s*{sign}(?:{sign}|=\s*1\b)"
    return bool(re.search(step, code))


def _is_bound(code: str, variable: str, value: str) -> bool:
    """Not a tally, such as the most queries in any round, nor a way to say that there is none."""
    assignments = len(re.findall(rf"\b{variable}\s*=(?!=)", code))
    return assignments <= 1 and value.strip() not in ("0", "-1", "None")


def _count(text: str) -> int | None:
    """The number that a statement or a source spells, as in 2 * 10^5, 1e5, 1 << 20 or 100,000."""
    plain = re.sub(r"[\s,_'$`{}()]|\\,|LL?", "", re.sub(r"\\cdot|\\times", "*", text))
    count = 1
    for factor in plain.replace("**", "^").strip("*").split("*"):
        if not (match := _FACTOR.fullmatch(factor)):
            return None
        base, power = int(match[1]), int(match[3] or 0)
        count *= {"^": base**power, "<<": base << power}.get(match[2], base * 10**power)
    return count
