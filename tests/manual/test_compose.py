"""The Compose file's server, started with its settings but without its container."""

import httpx
import yaml

from tests.http.sites import serving
from tests.support import ROOT


def test_the_cookie_is_secure_behind_a_proxy_on_the_host(tmp_path):
    server = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]["server"]
    trusted = {"FORWARDED_ALLOW_IPS": server["environment"]["FORWARDED_ALLOW_IPS"]}
    # Like the network's gateway, this address is not the one that is trusted by default.
    gateway = httpx.HTTPTransport(local_address="127.0.0.2")
    with (
        serving(f"sqlite:///{tmp_path}/pipejudge.db", "--no-worker", **trusted) as (site, _),
        httpx.Client(base_url=site.url, transport=gateway, trust_env=False) as proxy,
    ):
        headers = {"X-Forwarded-Proto": "https"}
        answer = proxy.post("/login", data={"token": site.admin.token}, headers=headers)
    assert "; Secure" in answer.headers["Set-Cookie"]
