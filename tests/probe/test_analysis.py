"""The parts of the probe that run no program."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.judging.probe.checks import texts
from runner.judging.probe.checks.repeater import greatest
from runner.judging.probe.checks.variants import answer_positions, variants
from runner.judging.probe.conversation import Conversation, Turn, read_conversation, spread, stream
from runner.judging.probe.game import abridged
from runner.judging.probe.report import Check
from runner.model.transcript import Message, Transcript
from tests import support

SPEAKERS = st.sampled_from(["solution", "interactor"])
MESSAGES = st.lists(st.builds(Message, SPEAKERS, st.just(0), st.binary(min_size=1)), max_size=30)
WORDS = st.sampled_from(
    [b"!", b"0", b"1", b"2", b"-7", b"0101", b"YES", b"1.5", b"9" * 5000, b"\xff"]
)
ANSWERS = st.lists(WORDS, max_size=6).map(lambda words: b" ".join(words) + b"\n")


@given(MESSAGES)
def test_turns_hold_every_byte_in_order(messages):
    talk = read_conversation(Transcript(messages, [], 0, 0))
    assert b"".join(turn.said for turn in talk.turns) == stream(messages, "solution")
    replies = b"".join(turn.reply for turn in talk.turns)
    assert talk.greeting + replies == stream(messages, "interactor")


def test_a_newline_that_comes_after_the_reply_stays_with_its_query():
    pieces = [
        ("solution", b"? 1"),
        ("interactor", b"a\n"),
        ("solution", b"\n"),
        ("solution", b"! 2\n"),
    ]
    messages = [Message(sender, 0, data) for sender, data in pieces]
    talk = read_conversation(Transcript(messages, [], 0, 1))
    assert talk.turns == (Turn(b"? 1\n", b"a\n"), Turn(b"! 2\n"))


@given(MESSAGES)
def test_a_proof_accounts_for_what_it_leaves_out(messages):
    short = abridged(Transcript(messages, [], 0, 0))
    kept = short.head + short.tail
    assert len(kept) <= 12
    assert kept[-1:] == messages[-1:]
    assert sum(len(m.data) for m in kept) + short.omitted_bytes == sum(
        len(m.data) for m in messages
    )


@given(st.integers(0, 500), st.integers(2, 20))
def test_a_spread_has_both_ends_and_no_repeats(count, most):
    chosen = spread(count, most)
    assert len(set(chosen)) == min(count, most)
    assert not count or (chosen[0], chosen[-1]) == (0, count - 1)


@given(st.integers(0, 1000), st.integers(1, 1000))
def test_bisection_finds_the_budget(budget, beyond):
    assert greatest(lambda count: count <= budget, budget + beyond) == budget


@given(ANSWERS, st.lists(ANSWERS, max_size=3))
def test_a_changed_answer_differs_and_keeps_its_shape(answer, others):
    for variant in variants(Conversation(b"9\n", (Turn(answer),)), 0, others, b"3 4"):
        assert variant.said != answer
        assert len(variant.said.split()) == len(answer.split())


@pytest.mark.parametrize(
    ("answers", "positions"),
    [
        (["! 5", "! 7"], [1]),
        (["5"], [0]),
        (["2 5", "2 7", "2 9"], [1]),
        (["! 2 8 9", "! 1 4"], [2, 3]),
        (["the answer is YES"], [3]),
        (["done", "done"], []),
    ],
)
def test_commands_and_lengths_are_not_part_of_the_answer(answers, positions):
    words, *peers = (answer.encode().split() for answer in answers)
    assert answer_positions(words, peers) == positions


@pytest.mark.parametrize(
    ("source", "counts"),
    [
        ("const int MAX_QUERIES = 20;", [20]),
        ("#define QUERY_LIMIT 1'000", [1000]),
        ("const int LIMIT = 1e5;", [100_000]),
        ("const int MAXQ = 2 * (1 << 20);", [2 << 20]),
        ("const int LIMIT = 20; if (queries > LIMIT) quit();", [20]),
        ("maxGuesses = int(next(lines))", [None]),
        ("constexpr int BUDGET = 40; if (++used > BUDGET) quit();", [40]),
        ("const int LIMIT = 40; if (++asked > LIMIT) quit();", [40]),
        ("int kTotalBudget = 7;", [7]),
        ("int queryBudget = 7; while (ouf.readInt(0, f(n))) use(queryBudget);", [7]),
        ("budget = 7\nused += 1\nif used >= budget: reject()", [7]),
        ("int budget = 7; if (budget-- == 0) quit();", [7]),
        ("int budget = 500; spent += price; if (spent > budget) quit();", []),
        ("int budget = inf.readInt(); budget -= price; if (budget < 0) quit();", []),
        ("int budget = inf.readInt();", []),
        ("const int MAX_BUDGET = 500; for (int i = 0; i <= MAX_BUDGET; i++) best[i] = 0;", []),
        ("const int MAXQ = 9; k = ouf.readInt(1, MAXQ); if (queries > MAXQ) quit();", [9]),
        ("const int MAX_GUESS = 1000; ouf.readInt(min(1, n), MAX_GUESS);", []),
        ("const int MAX_QUERY_LEN = 50; if (query.size() > MAX_QUERY_LEN) quit();", []),
        ("const int LIMIT = 1e9; ouf.readInt(1, LIMIT);", []),
        ("int maxQueries = 0; maxQueries = max(maxQueries, q);", []),
        ('// LIMIT = 5\nputs("MAX_QUERIES = 5"); int max_mask = 7, max_tasks = 2;', []),
    ],
)
def test_a_budget_in_the_source(source, counts):
    assert [mention.queries for mention in texts.mentions({"a.cpp": source}, {})] == counts


@pytest.mark.parametrize(
    ("statement", "counts"),
    [
        ("Ask no more than $10^5$ queries.", [100_000]),
        ("You may make at most $2 n$ such guesses", [None]),
        ("There are at most 10 lamps. Queries are free.", []),
        ("Ask as many questions as you like.", []),
    ],
)
def test_a_budget_in_the_statement(statement, counts):
    assert [mention.queries for mention in texts.mentions({}, {"a.tex": statement})] == counts


@pytest.mark.parametrize(
    ("source", "checks"),
    [
        ("srand(time(0));", ["determinism"]),
        ("mt19937 rng(chrono::steady_clock::now().time_since_epoch().count());", ["determinism"]),
        ("mt19937 rng(seed); // not random_device", []),
        ('ios::sync_with_stdio(false); printf("a"); cout << endl;', ["flush"]),
        ("ios::sync_with_stdio(false); cout << endl;", []),
    ],
)
def test_dormant_hazards(source, checks):
    assert [finding.check for finding in texts.hazards("a.cpp", source)] == checks


def test_the_manual_explains_every_check():
    manual = (support.ROOT / "docs/interactors.md").read_text()
    assert [check for check in Check if f"| `{check}` |" not in manual] == []
