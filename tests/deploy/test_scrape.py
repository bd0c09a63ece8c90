"""A real Prometheus scrapes a real server, and answers each query that we ship."""

import contextlib
import json
import re
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import pytest
import yaml

from speedbonbon.engine import Mode
from speedbonbon.service.base.errors import ServiceError
from speedbonbon.service.cli.child_server import ChildServer
from speedbonbon.service.client import CallError, Client
from tests.deploy.files import PROMETHEUS, SETTINGS, alerts, dashboard_queries, read_yaml
from tests.tools import require, require_programs

CLIENT_VERSION = "2.0.1"


@contextlib.contextmanager
def prometheus(folder: Path, target: str):
    """Runs our configuration, with only the target and the pace changed."""
    config = read_yaml(PROMETHEUS / "prometheus.yml")
    config["global"] = {"scrape_interval": "1s"}
    config["rule_files"] = [str(PROMETHEUS / name) for name in config["rule_files"]]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [target]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    log_file = folder / "prometheus.log"
    command = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=samples"]
    with log_file.open("wb") as log:
        process = subprocess.Popen(
            [*command, "--web.listen-address=127.0.0.1:0"], cwd=folder, stderr=log
        )
    try:
        while "Server is ready" not in (text := log_file.read_text()) or "Listening on" not in text:
            assert process.poll() is None, text
            time.sleep(0.05)
        yield re.search(r'"Listening on".* address=(\S+)', text)[1]
    finally:
        process.kill()
        process.wait()


def values(address: str, expression: str) -> list[str]:
    url = f"http://{address}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
    try:
        with urllib.request.urlopen(url) as reply:
            results = json.load(reply)["data"]["result"]
    except urllib.error.HTTPError as error:
        pytest.fail(f"{expression}: {error.read().decode()}")
    return [result["value"][1] for result in results if result["value"][1] != "NaN"]


def play(server: ChildServer, player_id: str) -> None:
    """A verified run, a rejected one, and a call that is refused at a limit."""
    token = server.token(player_id)
    with Client(server.grpc, token, client_version=CLIENT_VERSION) as client:
        client.submit_run(client.start_run(Mode.ENDLESS, witnessed=True).run_id, b"")
        client.submit_run(client.start_run(Mode.PRACTICE).run_id, b"junk")
        client.start_run(Mode.PRACTICE)
        with pytest.raises(CallError, match="RESOURCE_EXHAUSTED"):
            client.start_run(Mode.PRACTICE)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    require_programs("prometheus")
    require(Path("/proc/self/stat").exists(), "Linux, for the process's metrics")
    folder = tmp_path_factory.mktemp("scrape")
    settings = {"backups": folder / "backups", "http": "127.0.0.1:0", "open_runs_per_player": 1}
    with (
        ChildServer(folder / "data", settings=settings, flags=[f"--config={SETTINGS}"]) as server,
        prometheus(folder, server.admin) as address,
    ):
        seen = f'rate(speedbonbon_client_verdicts_total{{client_version="{CLIENT_VERSION}"}}[5m])'
        for number in range(600):
            play(server, f"p{number}")
            if values(address, f"{seen} > 0"):
                break
            time.sleep(0.1)
        else:
            pytest.fail("Prometheus saw no traffic")
        yield address


def as_grafana_sends(query: str) -> str:
    return query.replace("$instance", ".+").replace("$__rate_interval", "5m")


def test_every_dashboard_query_returns_data(address):
    queries = [as_grafana_sends(query) for query in dashboard_queries()]
    assert queries
    assert [query for query in queries if not values(address, query)] == []


@pytest.mark.parametrize("name", alerts())
def test_every_alert_has_data_to_compare(address, name):
    # With `bool`, a comparison that is false gives 0 instead of nothing.
    assert values(address, re.sub(r"\s(==|<|>)\s", r" \1 bool ", alerts()[name]["expr"]))


def test_every_metric_and_label_that_we_name_exists(address):
    """An `or`, or one of several alternatives, would hide a misspelling from the tests above."""
    queries = [*dashboard_queries(), *(rule["expr"] for rule in alerts().values())]
    text = as_grafana_sends(" ".join(queries))
    codes = {"OK", ServiceError.code, *(kind.code for kind in ServiceError.__subclasses__())}
    for metric, labels in set(re.findall(r"((?:speedbonbon|process)_\w+)(?:\{(.*?)\})?", text)):
        assert values(address, metric), metric
        for label, match, choices in re.findall(r'(\w+)(=~?)"(.*?)"', labels):
            for choice in choices.split("|"):
                if label == "code":  # Its series appear with the first such error.
                    assert choice in codes
                else:
                    selector = f'{metric}{{{label}{match}"{choice}"}}'
                    assert values(address, selector), selector
