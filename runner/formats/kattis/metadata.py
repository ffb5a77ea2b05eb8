"""`problem.yaml`, and the two files in which DOMjudge keeps settings."""

import re
from collections.abc import Mapping

from msgspec import Struct

from runner.formats.field import Field
from runner.formats.manifest import read_text, read_yaml
from runner.formats.package import Package
from runner.model.limits import LONGEST_MS, StatedLimits
from runner.model.problem import Derivation

MANIFEST = "problem.yaml"
LARGEST_SCORE = 1e15
DOMJUDGE_FILES = _INI, _TIME_LIMIT = "domjudge-problem.ini", ".timelimit"

_IS_LEGACY = {
    **dict.fromkeys(("legacy", "legacy-icpc"), True),
    **dict.fromkeys(("2023-07-draft", "2023-07", "2025-09-draft", "2025-09"), False),
}
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass")
_VALIDATIONS = ("default", "custom", "score", "scoring", "interactive", "multi-pass")
_LONGEST_S = LONGEST_MS / 1000
_MOST_MIB = 1 << 20
_MOST_PASSES = 1000
_INI_LINE = re.compile(r"^[ \t]*([\w-]+)[ \t]*=[ \t]*['\"]?([^'\";\n]*)", re.MULTILINE)


class Metadata(Struct, frozen=True, kw_only=True):
    legacy: bool
    scoring: bool
    interactive: bool
    passes: int
    needs_validator: bool
    validator_scores: bool
    """It says that the validator writes scores."""
    minimizes: bool
    grading: Field
    """Older packages set scores here, and these override those of every group."""
    validator_flags: Field
    limits: StatedLimits
    derivation: Derivation | None
    constants: Mapping[str, str]
    """By `name` or `name.variant`."""


def read_metadata(package: Package) -> Metadata:
    manifest = read_yaml(package, MANIFEST)
    manifest.refuse_misspelt(("type", "validation", "limits"))
    legacy = manifest["problem_format_version"].choice(_IS_LEGACY, True)
    types = _known_words(manifest["type"], _TYPES)
    if {"pass-fail", "scoring"} <= types:
        raise manifest["type"].error("It cannot be both pass-fail and scoring.")
    validation = _known_words(manifest["validation"], _VALIDATIONS)
    traits, limits = types | validation, manifest["limits"]
    passes = limits["validation_passes"].integer(2, least=1, most=_MOST_PASSES)
    ini = _read_ini(package)
    special = ini["special_run"] or ini["special_compare"]
    if special and "custom" not in validation and not package.has_folder("output_validator"):
        raise special.error("Only a DOMjudge server has that program. Add it as the validator.")
    time_ms = _time_limit_ms(package, limits, ini)
    objective = (manifest["grading"] or manifest["scoring"])["objective"]
    return Metadata(
        legacy=legacy,
        scoring="scoring" in traits,
        interactive="interactive" in traits,
        passes=max(passes, 2) if "multi-pass" in traits else 1,
        needs_validator=bool(traits & {"custom", "interactive", "multi-pass"}),
        validator_scores="score" in traits,
        minimizes=objective.choice({"min": True, "max": False}, False),
        grading=manifest["grading"],
        validator_flags=manifest["validator_flags"],
        limits=_other_limits(limits) | ({"cpu_ms": time_ms} if time_ms else {}),
        derivation=None if time_ms else _derivation(limits, legacy=legacy),
        constants=_constants(manifest["constants"]),
    )


def words(field: Field) -> tuple[str, ...]:
    """A list's items as they are, or the words of a string."""
    if isinstance(field.value, list):
        return tuple(item.text("") for item in field.items())
    return tuple(field.text("").split())


def _known_words(field: Field, known: tuple[str, ...]) -> set[str]:
    if isinstance(field.value, dict):  # A draft of 2023-07 had {interactive: true}.
        found = [key for key, value in field.entries().items() if value.flag()]
    else:
        found = " ".join(words(field)).replace(",", " ").split()
    given = {word.lower().replace("_", "-").replace("multipass", "multi-pass") for word in found}
    if "submit-answer" in given:
        raise field.error("Problems of the type submit-answer are not supported.")
    if unknown := given.difference(known):
        raise field.error(f"`{min(unknown)}` is not one of {', '.join(known)}.")
    return given


def _read_ini(package: Package) -> Field:
    pairs = _INI_LINE.findall(read_text(package, _INI) or "")
    return Field({key: value.strip() for key, value in pairs}, str(package.path / _INI))


def _time_limit_ms(package: Package, limits: Field, ini: Field) -> float | None:
    own_file = (read_text(package, _TIME_LIMIT) or "").strip()
    places = (
        limits["time_limit"],
        Field(own_file, str(package.path / _TIME_LIMIT)),
        ini["timelimit"],
    )
    return next((_milliseconds(place) for place in places if place), None)


def _milliseconds(seconds: Field, default_s: float | None = None) -> float:
    return round(seconds.number(default_s, least=0.001, most=_LONGEST_S) * 1000, 3)


def _other_limits(limits: Field) -> dict[str, float]:
    def mebibytes(key: str, default: float) -> float:
        return limits[key].number(default, least=1, most=_MOST_MIB)

    validator_ms = _milliseconds(limits["validation_time"], 60)
    # What the jury and the compiler get is a guarantee, so it is never lowered.
    return {
        "memory_mib": mebibytes("memory", 2048),
        "output_mib": mebibytes("output", 8),
        "checker_ms": validator_ms,
        "interactor_ms": validator_ms,
        "jury_memory_mib": max(mebibytes("validation_memory", 2048), 2048),
        "tout_mib": max(mebibytes("validation_output", 8), 64),
        "compiler_ms": max(_milliseconds(limits["compilation_time"], 60), 60_000),
        "compiler_memory_mib": max(mebibytes("compilation_memory", 2048), 2048),
    }


def _derivation(limits: Field, *, legacy: bool) -> Derivation:
    factor, several = limits["time_multiplier"], limits["time_multipliers"]
    # Legacy has no such key, so a stray number there means nothing.
    if isinstance(several.value, dict) or not legacy:
        factor = several["ac_to_time_limit"] or factor
    return Derivation(
        factor=factor.number(5 if legacy else 2, least=1, most=1000),
        step_ms=_milliseconds(limits["time_resolution"], 1),
    )


def _constants(field: Field) -> dict[str, str]:
    constants: dict[str, str] = {}
    for name, constant in field.entries().items():
        variants = constant.entries() if isinstance(constant.value, dict) else {"value": constant}
        constants |= {f"{name}.{key}": value.text("") for key, value in variants.items()}
        if "value" in variants:
            constants[name] = variants["value"].text("")
    return constants
