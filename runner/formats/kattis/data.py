"""The tree under `data/`: its tests, and each folder's settings. Scoring is added elsewhere."""

import difflib
import itertools
from collections.abc import Iterator

from msgspec import Struct

from runner.formats.field import Field
from runner.formats.kattis.constants import with_constants
from runner.formats.kattis.flags import comparison
from runner.formats.kattis.metadata import Metadata, words
from runner.formats.manifest import read_yaml
from runner.formats.package import Package
from runner.model.files import CleanText
from runner.model.problem import Test

LEGACY_KEYS = ("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range")
NEW_KEYS = ("max_score", "score_aggregation", "require_pass", "scoring")
_VALIDATOR_KEYS = ("output_validator_args", "output_validator_flags")
_SETTINGS_FILES = ("test_group.yaml", "testdata.yaml")
_PARTS = ("sample", "secret")
_LIKENESS = 0.85


class Folder(Struct, frozen=True):
    name: str
    """Its path from `data/`."""
    settings: tuple[Field, ...]
    """Its own, then those of each folder above."""
    has_settings: bool
    items: "tuple[Test | Folder, ...]"

    def own(self, key: str) -> Field:
        return self.settings[0][key]

    def inherited(self, key: str) -> Field:
        return _nearest(self.settings, key)

    def folders(self) -> "Iterator[Folder]":
        """This one, and all below it."""
        yield self
        for item in self.items:
            if isinstance(item, Folder):
                yield from item.folders()


def read_data(
    package: Package, metadata: Metadata, warnings: list[str], *, has_validator: bool
) -> Folder:
    root = _Reader(package, metadata, warnings, has_validator=has_validator).folder("", ())
    parts = [item.name for item in root.items]
    unmade = package.find("generators/generators.yaml")
    fix = "generators.yaml is not run: make them with `bt generate`." if unmade else ""
    if not parts:
        raise package.error("data", f"has no tests. {fix or 'Add each as data/secret/NAME.in.'}")
    if "secret" not in parts:
        fix = fix or "If a script makes them, run it first."
        warnings.append(f"data/secret has no tests, so only the samples were used. {fix}")
    return root


class _Reader:
    def __init__(
        self, package: Package, metadata: Metadata, warnings: list[str], *, has_validator: bool
    ) -> None:
        self._package, self._metadata, self._warnings = package, metadata, warnings
        self._has_validator = has_validator
        self._indexes = itertools.count(1)

    def folder(self, name: str, above: tuple[Field, ...]) -> Folder:
        """Folders with no tests are left out."""
        path = f"data/{name}".rstrip("/")
        found = [file for file in _SETTINGS_FILES if self._package.find(f"{path}/{file}")]
        settings = (self._settings(f"{path}/{(found or _SETTINGS_FILES)[0]}"), *above)
        items: list[Test | Folder] = []
        for child, is_folder in self._children(path) if name else [(p, True) for p in _PARTS]:
            if not is_folder:
                items.append(self._test(name, child, settings))
            elif (below := self.folder(f"{name}/{child}".lstrip("/"), settings)).items:
                items.append(below)
            elif name and below.has_settings:
                self._warnings.append(f"data/{below.name} has no tests, so it was left out.")
        return Folder(name, settings, bool(found), tuple(items))

    def _children(self, path: str) -> list[tuple[str, bool]]:
        """Tests and folders in one lexicographic order, each with whether it is a folder."""
        tests = [n[:-3] for n in self._package.files_in(path) if n.lower().endswith(".in")]
        if len(set(tests)) < len(tests):
            raise self._package.error(path, "has a test in two letter cases. Keep one.")
        folders = [n for n in self._package.folders_in(path) if not n.lower().endswith(".files")]
        children = [(name, False) for name in tests] + [(name, True) for name in folders]
        return sorted(child for child in children if child[0][:1] not in ("", "."))

    def _test(self, group: str, name: str, above: tuple[Field, ...]) -> Test:
        package, base = self._package, f"data/{group}/{name}"
        test_input, answer = package.find(f"{base}.in"), package.find(f"{base}.ans")
        assert test_input
        if not answer and not self._has_validator:
            raise package.error(f"{base}.ans", "is missing. The default validator needs it.")
        settings = (self._settings(f"{base}.yaml"), *above)
        field, common = _nearest(settings, *_VALIDATOR_KEYS), self._metadata.validator_flags
        flags = words(common) + words(field["flags"] if isinstance(field.value, dict) else field)
        if not self._has_validator:
            comparison(words(common), common)  # Blames the right file.
        return Test(
            name=name,
            group=group,
            index=next(self._indexes),
            input=CleanText(test_input),
            answer=answer and CleanText(answer),
            checker_arguments=flags,
            comparison=None if self._has_validator else comparison(flags, field),
            solution_arguments=words(_nearest(settings, "args")),
            solution_files=package.files(f"{base}.files"),
        )

    def _settings(self, path: str) -> Field:
        package, constants = self._package, self._metadata.constants
        if constants and (file := package.find(path)):
            package = Package(package.path, {path: with_constants(file, constants)}, package.name)
        settings = read_yaml(package, path)
        known = (*LEGACY_KEYS, *NEW_KEYS, *_VALIDATOR_KEYS)
        for key, value in settings.entries().items():
            like = difflib.get_close_matches(key.lower(), known, 1, _LIKENESS)
            is_other = key.startswith(("input_", "static_", "answer_")) or "visualizer" in key
            if like and not is_other and settings[like[0]].value is None and value:
                raise value.error(f"There is no such key. Did you mean `{like[0]}`?")
        settings.refuse_misspelt(("score_aggregation",))
        if settings["static_validation_score"]:
            self._warnings.append(f"{path}: static validation is not run, and earns no points.")
        return settings


def _nearest(settings: tuple[Field, ...], *keys: str) -> Field:
    """An empty value counts, and hides those further up."""
    fields = [level[key] for level in settings for key in keys]
    return next((field for field in fields if field.value is not None), fields[0])
