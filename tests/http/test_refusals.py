"""Bad requests and limits: each gets its status and one message."""

import base64
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.model.errors import TooLargeError
from runner.model.files import MIB
from runner.service.http.wire import BusyError
from tests.http.sites import open_site, zipped
from tests.service import helpers
from tests.service.helpers import AC, eventually, result


@pytest.fixture(scope="module")
def small(stores):
    with open_site(stores.new("sqlite"), request_mib=2, package_mib=1, import_mib=3) as site:
        helpers.add_problem(site.service, "p", limits={"source_mib": 1})
        yield site


def refusal(answer, status=400):
    assert answer.status_code == status, answer.text
    return answer.json()["error"]


def source(path, data=b"int main() {}"):
    return {"files": {path: base64.b64encode(data).decode()}}


@pytest.mark.parametrize("field", ["image", "mounts", "flags", "rules", "limits", "webhook"])
def test_a_submission_chooses_nothing_of_the_sandbox(small, field):
    assert field in refusal(small.admin.submit(**{field: "x"}))


@pytest.mark.parametrize("runtime", ["debian:latest", "c -O0", "../../images/base"])
def test_a_runtime_is_only_one_of_the_servers(small, runtime):
    assert "runtime" in refusal(small.admin.submit(runtime=runtime))


@pytest.mark.parametrize("path", ["../a.c", "/tmp/a.c", "a/../../a.c", "a\0.c", "a\n.c", ""])
def test_a_file_name_leads_nowhere(small, path):
    assert "cannot name a source file" in refusal(small.admin.submit(source=source(path)))


def upload(site, files, overrides="{}"):
    package = {"package": files if isinstance(files, bytes) else zipped(files)}
    return site.admin.http.post(
        "/problems/q/versions", files=package, data={"overrides": overrides}
    )


def test_rules_are_never_a_path_on_the_server(small, tmp_path, monkeypatch):
    (tmp_path / "own.yaml").write_text("name: own\n")
    monkeypatch.chdir(tmp_path)
    assert "no such rules" in refusal(upload(small, helpers.package(), '{"rules": "own.yaml"}'))
    absolute = f'{{"rules": "{tmp_path}/own.yaml"}}'
    assert "Use letters" in refusal(upload(small, helpers.package(), absolute))


def test_a_bad_package_is_named_without_the_servers_paths(small):
    assert refusal(upload(small, b"no zip")).startswith("package.zip: is not a zip")
    assert "outside" in refusal(upload(small, helpers.package() | {"../x": ""}))
    assert "time_limit" in refusal(upload(small, helpers.package(), '{"time_limit": 1}'))
    assert "overrides" in refusal(upload(small, helpers.package(), "{"))
    assert refusal(small.admin.http.post("/problems/q/versions", json={}))
    assert refusal(small.admin.http.post("/problems/q/versions", files={"other": b""}))


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("problem=p", "problems"),
        ("limit=0", "limit"),
        ("limit=1001", "limit"),
        ("after=-1", "after"),
        (f"after={2**64}", "after"),
        (f"ids={2**64}", ""),
        ("verdicts=GOOD", "GOOD"),
        ("since=2030-01-01T00:00:00", "since"),
        ("contests=%00", "control characters"),
    ],
)
def test_a_bad_filter_is_named(small, query, said):
    assert said in refusal(small.admin.http.get(f"/submissions?{query}"))


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"null", b"\xff", b'{"problem": "\\ud800"}', b"[" * 100_000],
    ids=lambda body: ascii(body[:9]),
)
def test_a_bad_body_is_refused(small, body):
    assert refusal(small.admin.http.post("/submissions", content=body))


def test_no_field_value_is_an_internal_error(small):
    values = st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(max_size=9),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["files", "a.c"]), inner),
        max_leaves=4,
    )
    fields = ["problem", "source", "runtime", "contest", "submitted_at", "idempotency_key"]

    @settings(max_examples=60)
    @given(st.sampled_from(fields), values)
    def check(field, value):
        new = {"problem": "p", "source": source("a.c"), field: value}
        assert small.admin.http.post("/submissions", json=new).status_code in {201, 400, 404}

    check()


def test_sizes_answer_413(small):
    ann = small.submitter("ann")
    assert ann.submit(source=source("a.c", b" " * MIB)).status_code == 201
    assert "1 MiB" in refusal(ann.submit(source=source("a.c", b" " * (MIB + 1))), 413)
    assert "2,097,152" in refusal(ann.submit(source=source("a.c", b" " * 2 * MIB)), 413)
    unannounced = (b" " * MIB for _ in range(3))
    assert refusal(ann.http.post("/submissions", content=unannounced), 413)
    with pytest.raises(TooLargeError):
        helpers.submit(ann.remote, "p", " " * 30 * MIB)

    assert small.admin.http.post("/imports", content=b"[]".ljust(3 * MIB)).status_code == 200
    assert refusal(small.admin.http.post("/imports", content=b"[] ".ljust(3 * MIB + 1)), 413)
    assert refusal(upload(small, b" " * 2 * MIB), 413)
    assert "1 MiB" in refusal(upload(small, helpers.package(filler=" " * 2 * MIB)), 413)
    assert small.client().post("/login", data={"token": "x" * 5000}).status_code == 413


def test_queue_limits_hold_under_a_burst_and_spare_repeats(stores):
    with open_site(stores.new("sqlite"), queued_per_submitter=2, queue_length=3) as site:
        helpers.add_problem(site.service, "p")
        ann, bob = site.submitter("ann"), site.submitter("bob")
        ann.submit(idempotency_key="k")
        with ThreadPoolExecutor(6) as pool:
            answers = list(pool.map(lambda _: ann.submit(), range(6)))
        assert sorted(answer.status_code for answer in answers) == [201] + [429] * 5
        assert ann.submit().headers["Retry-After"] == "5"
        assert bob.submit().status_code == 201
        with pytest.raises(BusyError, match="queue is full"):
            helpers.submit(site.admin.remote, "p")
        assert ann.submit(idempotency_key="k").json()["id"] == 1
        helpers.play_worker(site.service, result(AC, 100))
        assert ann.submit().status_code == 201


def test_rates_bind_a_submitter_with_all_their_tokens(stores):
    with open_site(stores.new("sqlite"), submits_per_minute=2, requests_per_minute=4) as site:
        helpers.add_problem(site.service, "p")
        ann, again, bob = map(site.submitter, ("ann", "ann", "bob"))
        assert [ann.submit().status_code for _ in range(2)] == [201, 201]
        refused = again.submit()
        assert "2 of these a minute" in refusal(refused, 429)
        assert 1 <= int(refused.headers["Retry-After"]) <= 60
        assert [ann.http.get("/problems").status_code for _ in range(2)] == [200, 429]
        assert bob.submit().status_code == 201
        assert {site.admin.submit().status_code for _ in range(5)} == {201}


def test_a_closed_stream_makes_room_for_another(stores):
    with open_site(stores.new("sqlite"), streams_per_submitter=1) as site:
        helpers.add_problem(site.service, "p")
        ann = site.submitter("ann")
        ann.submit()

        def status():
            with ann.http.stream("GET", "/submissions/1/events") as answer:
                return answer.status_code

        with ann.http.stream("GET", "/submissions/1/events") as first:
            lines = first.iter_lines()
            next(lines)
            assert status() == 429
        eventually(lambda: status() == 200, 30)
