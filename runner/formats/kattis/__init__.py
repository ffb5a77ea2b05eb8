"""Kattis and ICPC packages (legacy, 2023-07 and 2025-09), with DOMjudge's additions.

Real packages mix versions, so what is on disk decides wherever it can.
"""

from runner.formats.kattis import groups, legacy_groups
from runner.formats.kattis.data import read_data
from runner.formats.kattis.labels import folder_labels
from runner.formats.kattis.metadata import DOMJUDGE_FILES, MANIFEST, read_metadata
from runner.formats.kattis.programs import RUNTIMES, read_drivers, read_grader, read_validator
from runner.formats.kattis.submissions import read_submissions
from runner.formats.package import Package
from runner.model.comparison import BuiltinChecker
from runner.model.problem import Convention, Points, Problem


def detect(package: Package) -> bool:
    has_data = any(package.has_folder(f"data/{part}") for part in ("sample", "secret"))
    has_manifest = any(package.find(name) for name in (MANIFEST, DOMJUDGE_FILES[0]))
    # A plain folder may have a problem.yaml of its own, or a folder of data.
    return has_data and has_manifest if package.has_folder("tests") else has_data or has_manifest


def load(package: Package) -> Problem:
    warnings: list[str] = []
    metadata = read_metadata(package)
    validator = read_validator(package, metadata, warnings)
    data = read_data(package, metadata, warnings, has_validator=validator is not None)
    if legacy_groups.applies(data, metadata):
        root = legacy_groups.build(data, metadata, lambda: read_grader(package, metadata, warnings))
    else:
        root = groups.build(data, metadata)
        if keys := legacy_groups.used_keys(data):
            warnings.append(
                f"data/ mixes two versions' settings, so the legacy ones were ignored: "
                f"{', '.join(keys)}. Keep to one version."
            )
    if not validator and any(test.points is Points.REQUIRED for test in root.tests()):
        warnings.append("`max_score: unbounded` needs an output validator that writes score.txt.")
    is_domjudge = any(map(package.find, DOMJUDGE_FILES))
    if is_domjudge and (group := legacy_groups.paid_per_test(root)):
        warnings.append(
            f"Each test of {group.name} earns its accept_score, as in Kattis. DOMjudge would pay "
            "it once for the whole group; `grader_flags: min` gives that under both."
        )
    labels = folder_labels(root, metadata, has_validator=validator is not None)
    return Problem(
        name=package.name,
        format="kattis",
        rules="domjudge" if is_domjudge else "kattis",
        root=root,
        convention=Convention.KATTIS,
        limits=metadata.limits,
        interactor=validator if metadata.interactive else None,
        checker=None if metadata.interactive else validator or BuiltinChecker(case_sensitive=False),
        passes=metadata.passes,
        drivers=read_drivers(package, metadata),
        runtimes=RUNTIMES,
        solutions=read_submissions(package, metadata, root, labels),
        derivation=metadata.derivation,
        has_points=metadata.scoring,
        warnings=tuple(warnings),
    )
