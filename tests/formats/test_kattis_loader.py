import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.formats import kattis
from runner.model.errors import InputError
from runner.model.files import fingerprint
from runner.model.problem import Derivation, Points, Scoring, Stop
from runner.model.rules import Verdict
from runner.model.score import full_score
from tests.formats.loading import package_of
from tests.support import EXAMPLES

NEW = "problem_format_version: 2025-09\n"


def cases(*names):
    return {f"data/{name}.{suffix}": name for name in names for suffix in ("in", "ans")}


def load(manifest="", files=None, names=("secret/1",)):
    return kattis.load(package_of({"problem.yaml": manifest, **cases(*names), **(files or {})}))


def groups(problem):
    return {group.name: group for group in problem.root.groups()}


def test_detection():
    assert kattis.detect(package_of({"problem.yaml": ""}))
    assert kattis.detect(package_of(cases("secret/1")))
    assert not kattis.detect(package_of({"problem.yaml": "", "tests/1.in": ""}))


def test_tests_come_in_lexicographic_order_and_litter_is_ignored():
    litter = {
        "data/secret/._1.in": "",
        "data/invalid_input/1.in": "",
        "data/sample/2.interaction": "",
    }
    problem = load("", litter, ["secret/2", "secret/10", "secret/1a/1", "sample/1"])
    paths = [test.path for test in problem.root.tests()]
    assert paths == ["sample/1", "secret/10", "secret/1a/1", "secret/2"]
    assert (full_score(problem), problem.rules) == (100, "kattis")


def test_a_package_saved_on_windows_loads_the_same():
    folder = EXAMPLES / "kattis"
    clean = {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    saved = {}
    for name, data in clean.items():
        stem, _, suffix = name.rpartition(".")
        if suffix in ("yaml", "in", "ans"):
            saved[f"{stem}.{suffix.upper()}"] = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
        else:
            saved[name] = data
    assert fingerprint(kattis.load(package_of(saved))) == fingerprint(
        kattis.load(package_of(clean))
    )


@pytest.mark.parametrize(
    ("manifest", "files", "expected"),
    [
        ("limits: {time_limit: 1.5}", {}, (1500, None, "kattis")),
        ("", {".timelimit": "3\r\n"}, (3000, None, "domjudge")),
        ("", {"domjudge-problem.ini": "name=x\ntimelimit = '2.5'\n"}, (2500, None, "domjudge")),
        ("", {}, (None, Derivation(factor=5), "kattis")),
        ("limits: {time_multipliers: 1}", {}, (None, Derivation(factor=5), "kattis")),
        ("limits: {time_multiplier: 3}", {}, (None, Derivation(factor=3), "kattis")),
        (NEW + "limits: {time_resolution: .5}", {}, (None, Derivation(step_ms=500), "kattis")),
    ],
)
def test_time_limits(manifest, files, expected):
    problem = load(manifest, files)
    assert (problem.limits.get("cpu_ms"), problem.derivation, problem.rules) == expected


@pytest.mark.parametrize(
    "manifest", ["validation: custom interactive", NEW + "type: [interactive]"]
)
@pytest.mark.parametrize(
    "path", ["output_validators/v/a.cpp", "output_validator/a.cpp", "output_validator/v/a.cpp"]
)
def test_the_validator_is_found_under_any_version(manifest, path):
    problem = load(manifest, {path: "", "output_validator/README.md": ""})
    assert "a.cpp" in problem.interactor.files


def validators(names):
    return {f"output_validators/{name}": "" for name in names.split()}


def test_several_validators_are_refused_unless_none_is_used():
    names = "a/x.c b/run"
    with pytest.raises(InputError, match="output_validators: has both a and b"):
        load("validation: custom", validators(names))
    assert "was not used" in load("", validators(names)).warnings[0]


@pytest.mark.parametrize(
    ("names", "files"),
    [
        ("a.cpp a.h words.json lib/b.h", "a.cpp a.h words.json lib/b.h"),
        ("build a.c b.c", "build a.c b.c"),
        ("main.py helper.py", "main.py helper.py"),
        ("v/a.py v/b.py README.md __pycache__/a.pyc", "a.py b.py"),
    ],
)
def test_one_validator_may_have_several_files(names, files):
    assert set(load("validation: custom", validators(names)).checker.files) == set(files.split())


def test_a_validator_keeps_the_folders_beside_its_settings():
    names = {"config.yaml", "include/c.h", "src/v.c"}
    assert set(load(NEW, {f"output_validator/{name}": "" for name in names}).checker.files) == names


@pytest.mark.parametrize(
    "settings",
    [
        "output_validator_flag:",
        "grader_flag: ''",
        "output_validator_flags: case_sensitive\noutput_validator_flags_2: a",
    ],
)
def test_a_near_miss_that_can_change_nothing_is_let_through(settings):
    assert list(load("", {"data/secret/testdata.yaml": settings}).root.tests())


def test_scripts_win_over_sources():
    files = {"output_validator/build": "", "output_validator/a.c": ""}
    assert load(NEW, files).checker.runtime == "script"


def test_legacy_settings_are_inherited_key_by_key():
    files = {
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        "data/secret/testdata.yaml": "grader_flags: min\n"
        "output_validator_flags: float_tolerance 1e-3",
        "data/secret/a/testdata.yaml": "accept_score: 40",
    }
    problem = load("type: scoring\nvalidator_flags: case_sensitive", files, ["secret/a/1"])
    group = groups(problem)["secret/a"]
    [test] = group.items
    assert (group.scoring, group.stop, group.worth) == (Scoring.MIN, Stop.NEVER, None)
    assert (test.cost, test.points, full_score(problem)) == (40, Points.UNBOUNDED, 100)
    assert (test.comparison.case_sensitive, test.comparison.relative_tolerance) == (True, 0.001)


def test_a_sum_that_domjudge_would_score_otherwise_is_warned_of():
    names, files = ["secret/1", "secret/2"], {".timelimit": "1"}
    assert "DOMjudge would pay" in load("type: scoring", files, names).warnings[0]
    assert not load("type: scoring", files | {SETTINGS: "grader_flags: min"}, names).warnings
    assert not load("type: scoring", {}, names).warnings


def test_new_groups_share_out_their_scores():
    files = {
        "data/secret/a/test_group.yaml": "max_score: 40",
        "data/secret/b/test_group.yaml": "max_score: 60\nscore_aggregation: sum\n"
        "require_pass: [sample, secret/a]\nargs: [-x, 1]",
        "data/secret/b/deep/2.files/words.txt": "hello",
    }
    problem = load(NEW + "type: scoring", files, ["secret/a/1", "secret/b/1", "secret/b/deep/2"])
    first, second = groups(problem)["secret"].items
    assert (first.scoring, second.dependencies) == (Scoring.ALL, ("sample", "secret/a"))
    assert [(test.name, test.cost) for test in second.items] == [("1", 30), ("deep/2", 30)]
    last = second.items[1]
    assert (last.solution_arguments, list(last.solution_files)) == (("-x", "1"), ["words.txt"])


def test_constants_are_filled_in():
    files = {"output_validator/v.c": "{{n}} {{m.tex}} {{other}}"}
    problem = load(NEW + "constants: {n: 5, m: {value: 6, tex: six}}", files)
    assert problem.checker.files["v.c"].read() == b"5 six {{other}}"


@pytest.mark.parametrize("kind", ["RESULTS", "SCORE"])
def test_labels(kind):
    tag = f"// @EXPECTED_{kind}@: CORRECT, RUN-ERROR */\n"
    files = {
        "submissions/accepted/old.py": "#!/usr/bin/env python2\n",
        "submissions/accepted/tagged.c": tag,
        "submissions/accepted/.gitkeep": "",
        "submissions/mixed/tagged.c": tag,
        "submissions/other/two/main.c": "",
    }
    old, accepted, mixed, other = load("", files).solutions
    assert "Python 2" in old.skip
    assert accepted.expectations[0].verdicts == {Verdict.ACCEPTED}
    assert {Verdict.ACCEPTED, Verdict.MEMORY_LIMIT_EXCEEDED} < mixed.expectations[0].verdicts
    assert (other.program.name, other.expectations) == ("submissions/other/two", ())


def test_submissions_yaml_replaces_a_folders_defaults_and_adds_to_the_rest():
    files = {
        "submissions/wrong_answer/a.c": "",
        "submissions/submissions.yaml": "wrong_answer: {permitted: [AC, WA, TLE]}\n"
        "'*/{a,b}.c': {authors: {name: x}, 'secret/*1': {required: [AC]}}\n"
        "a.c: {score: 1}",
    }
    [solution] = load(NEW, files, ["secret/1", "secret/2"]).solutions
    whole = [claim for claim in solution.expectations if not claim.scope]
    assert all(Verdict.TIME_LIMIT_EXCEEDED in claim.permitted for claim in whole)
    assert Verdict.WRONG_ANSWER in whole[0].required
    assert [claim.scope for claim in solution.expectations if claim.scope] == [("secret/1",)]


def test_tests_that_were_never_made_are_warned_of():
    assert "only the samples" in load(names=["sample/1"]).warnings[0]
    [warning] = load(files={"data/secret/big/testdata.yaml": "accept_score: 50"}).warnings
    assert warning.startswith("data/secret/big has no tests")


def test_words_that_yaml_takes_for_booleans_stay_as_written():
    files = {
        SETTINGS: "args: [yes, true, off]",
        SUBMISSIONS: "accepted: {use_for_time_limit: no}",
        "submissions/accepted/a.c": "",
    }
    problem = load(NEW, files)
    assert next(problem.root.tests()).solution_arguments == ("yes", "true", "off")
    assert not problem.solutions[0].sets_time_limit


def test_the_keys_of_other_programs_are_no_misspellings():
    settings = "input_validator_args: [a]\noutput_visualizer_args: [b]\nfull_feedback: true"
    assert next(load(NEW, {SETTINGS: settings}).root.tests()).checker_arguments == ()


def test_grading_in_an_old_manifest_overrides_every_group():
    manifest = "type: scoring\ngrading: {accept_score: 50, on_reject: grade, range: 0 100}"
    problem = load(manifest, {SETTINGS: "accept_score: 7"}, ["secret/1", "secret/2"])
    assert [test.cost for test in problem.root.tests()] == [50, 50]
    assert (groups(problem)["secret"].stop, problem.root.worth) == (Stop.NEVER, 100)


def test_groups_cannot_raise_the_worth_of_secret():
    files = {f"data/secret/{name}/test_group.yaml": "max_score: 60" for name in "ab"}
    assert full_score(load(NEW + "type: scoring", files, ["secret/a/1", "secret/b/1"])) == 100


def test_legacy_settings_beside_new_ones_are_warned_of():
    [warning] = load("type: scoring", {SETTINGS: "accept_score: 5\nmax_score: 9"}).warnings
    assert "ignored: accept_score." in warning


SETTINGS = "data/secret/testdata.yaml"
SUBMISSIONS = "submissions/submissions.yaml"


@pytest.mark.parametrize(
    ("manifest", "files", "said"),
    [
        ("type: submit-answer", {}, "not supported"),
        ("type: interactiv", {}, "problem.yaml: `type` is 'interactiv'"),
        ("problem_format_version: 2031-01", {}, "2031-01"),
        ("validation: custom", {}, "output_validators: has no program"),
        ("limits: {memory: lots}", {}, "`limits.memory` is 'lots'"),
        ("validator_flags: float_tolerance", {}, "problem.yaml: `validator_flags`"),
        ("", {".timelimit": "-1"}, ".timelimit"),
        ("", {"domjudge-problem.ini": "special_compare=float"}, "special_compare"),
        ("", {"data/secret/2.in": ""}, "2.ans: is missing"),
        ("", {SETTINGS: "grader_flags: minn"}, "testdata.yaml: `grader_flags` is 'minn'"),
        ("", {SETTINGS: "grader_flag: min"}, "Did you mean `grader_flags`"),
        ("", {SETTINGS: "on_reject: stop"}, "`on_reject` is 'stop'"),
        ("", {SETTINGS: "grading: custom"}, "graders: has no program"),
        ("type: scoring", {SETTINGS: "range: 5"}, "`range` is '5'"),
        (NEW + "type: scoring", {SETTINGS: "score_aggregation: avg"}, "is 'avg'"),
        (NEW + "type: scoring", {SETTINGS: "require_pass: secret"}, "earlier groups"),
        (NEW + "type: scoring", {SETTINGS: "aggregation: min"}, "Write `score_aggregation`"),
        (NEW + "type: scoring", {SETTINGS: "scoring: {agregation: min}"}, "Write `aggregation`"),
        ("validaton: custom interactive", {}, "Write `validation`"),
        (NEW, {SETTINGS: "max_score: 5"}, "type: scoring"),
        (NEW, {SUBMISSIONS: "a: {permitted: [OK]}"}, "`a.permitted`"),
        (NEW, {SUBMISSIONS: f"'{'{a,b}' * 40}': {{}}"}, "too many names"),
    ],
)
def test_bad_input_is_named(manifest, files, said):
    with pytest.raises(InputError) as raised:
        load(manifest, files)
    assert said in str(raised.value)


KEYS = """type validation limits constants grading range max_score scoring require_pass args
output_validator_args accept_score score permitted language accepted secret value"""
keys = st.sampled_from(KEYS.split())
values = st.recursive(
    st.sampled_from(["", "1", "-1", "inf", "scoring", "custom", "min", "AC", "true", "null"]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(filter(None, items))}]")
        | st.tuples(keys, inner).map(lambda pair: "{{{}: {}}}".format(*pair))
    ),
    max_leaves=4,
)
manifests = st.dictionaries(keys, values, max_size=2).map(
    lambda fields: "".join(f"{key}: {value}\n" for key, value in fields.items())
)


@given(st.sampled_from(["", NEW, NEW + "type: scoring\n"]), manifests, manifests, manifests)
def test_any_manifest_loads_or_is_refused(version, manifest, settings, submissions):
    files = {SETTINGS: settings, SUBMISSIONS: submissions, "submissions/accepted/a.c": ""}
    try:
        outcome = load(version + manifest, files).format
    except InputError as error:
        outcome = str(error)
    assert outcome == "kattis" or outcome.startswith("p/")
