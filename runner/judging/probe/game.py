"""What the checks ask to be played, and what they get back."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from runner.judging.probe import script
from runner.judging.probe.conversation import Conversation, stream
from runner.judging.probe.report import Proof
from runner.model.facts import Course, Facts, Limit
from runner.model.files import KIB, File
from runner.model.problem import Test
from runner.model.report import TestReport
from runner.model.rules import Verdict
from runner.model.ruling import Ruling
from runner.model.transcript import Message, Transcript

MODEL = "the model solution"
_PROOF_HEAD, _PROOF_TAIL = 4, 8
_PROOF_MESSAGE_BYTES = 400


class Trick(Enum):
    """What a partner does that the model solution did not."""

    NONE = auto()
    LEAVES = auto()
    STALLS = auto()
    GARBAGE = auto()
    NUMBER = auto()
    ANSWER = auto()
    TRAILER = auto()
    REPEATS = auto()


class Plan(Struct, frozen=True, kw_only=True):
    test: Test
    partner: str = MODEL
    scripts: tuple[bytes, ...] | None = None
    """One for each pass. With none, the model solution plays."""
    trick: Trick = Trick.NONE
    recorded_bytes: int = 32 * KIB
    limits: Mapping[str, float] = {}
    """Fields of Limits. The interactor's time here is a leash, and to reach it proves no hang."""
    forged_tout: tuple[File, ...] | None = None
    """What the checker gets in place of `tout`: one file, or none at all."""


class Game(Struct, frozen=True, kw_only=True):
    plan: Plan
    report: TestReport
    ruling: Ruling
    """The interactor's own, in the last pass."""
    course: Course
    input_head: bytes
    """The start of the test."""
    hung: bool = False

    @property
    def interactor(self) -> Facts:
        assert self.report.interactor
        return self.report.interactor

    @property
    def solution(self) -> Facts:
        assert self.report.solution
        return self.report.solution

    @property
    def accepted(self) -> bool:
        return self.report.verdict is Verdict.ACCEPTED

    @property
    def timed_out(self) -> bool:
        return is_late(self.interactor)

    @property
    def overran(self) -> bool:
        """Either side ran out of time."""
        return self.timed_out or is_late(self.solution)

    @property
    def crashed(self) -> bool:
        return self.report.verdict is Verdict.SYSTEM_FAILURE and not self.timed_out

    @property
    def size(self) -> int:
        transcripts = self.report.transcripts
        kept = sum(len(message.data) for t in transcripts for message in t.head + t.tail)
        return kept + sum(transcript.omitted_bytes for transcript in transcripts)

    def heard(self) -> bytes:
        """All that the interactor said, as far as it was recorded."""
        return b"".join(stream(t.head + t.tail, "interactor") for t in self.report.transcripts)

    def proof(self) -> Proof:
        return Proof(
            test=self.report.path,
            partner=self.plan.partner,
            verdict=self.report.verdict,
            comment=self.report.message,
            transcripts=tuple(map(abridged, self.report.transcripts)),
        )


class Subject(Struct, frozen=True):
    """A test with the model solution's dialogue, from which partners are made."""

    model: Game
    passes: tuple[Conversation, ...]
    leash_ms: float
    """Far more than the interactor should need for any partner."""

    @property
    def last(self) -> Conversation:
        return self.passes[-1]

    def plan(self, trick: Trick, deed: str, played: bytes, pass_index: int = -1) -> Plan:
        """A partner that plays this script in one pass, and as the model did in the others."""
        index = pass_index % len(self.passes)
        scripts = (
            *map(script.replay, self.passes[:index]),
            played,
            *(script.carry_on(later.turns) for later in self.passes[index + 1 :]),
        )
        where = f" in pass {index + 1}" if len(self.passes) > 1 else ""
        return Plan(
            test=self.model.plan.test,
            partner=f"a partner that {deed}{where}",
            scripts=scripts,
            trick=trick,
            limits={"interactor_ms": self.leash_ms},
        )

    def replay(self) -> Plan:
        return self.plan(Trick.NONE, "says what the model solution said", script.replay(self.last))

    def matched_by(self, game: Game) -> bool:
        """Whether the game went as well as the model's. Under Kattis, a score of 0 is accepted."""
        return game.accepted and game.report.points == self.model.report.points


class Stage(Protocol):
    games: list[Game]
    """All that partners have played."""

    def play(self, plans: Sequence[Plan]) -> list[Game]:
        """Play partners, or else the model solution on several tests, side by side.

        Once a few have run into a limit, the rest are left out, as are tricks known to hang.
        """

    def play_one(self, plan: Plan, *, slow: bool = False) -> Game:
        """With `slow`, the interactor has much to do: it gets longer, and may still not finish."""


def is_late(facts: Facts) -> bool:
    return Limit.CPU in facts.exceeded or Limit.WALL in facts.exceeded


def shortest(games: Iterable[Game]) -> tuple[Proof, ...]:
    """The proof of the shortest game that was recorded."""
    return (min(games, key=lambda game: (not game.report.transcripts, game.size)).proof(),)


def abridged(transcript: Transcript) -> Transcript:
    """Keep what a reader needs: how it began, and the last exchanges."""
    head, tail = transcript.head, transcript.tail
    if not transcript.omitted_bytes and len(head) > _PROOF_HEAD + _PROOF_TAIL:
        tail = head[-_PROOF_TAIL:]
    head, tail = head[:_PROOF_HEAD] if tail else head, tail[-_PROOF_TAIL:]
    dropped = _size(transcript.head + transcript.tail) - _size(head + tail)
    omitted_bytes = transcript.omitted_bytes + dropped
    return Transcript(_clipped(head), _clipped(tail), omitted_bytes, transcript.round_trips)


def _size(messages: list[Message]) -> int:
    return sum(len(message.data) for message in messages)


def _clipped(messages: list[Message]) -> list[Message]:
    def clip(message: Message) -> Message:
        excess = len(message.data) - _PROOF_MESSAGE_BYTES
        if excess <= 0:
            return message
        return replace(message, data=b"%s... (%d more bytes)\n" % (message.data[:-excess], excess))

    return list(map(clip, messages))
