"""What can be checked with no Kubernetes program at hand."""

import re
import sys
import tomllib

import pytest
import yaml
from tests.chart.programs import run
from tests.chart.rendering import CHART, PRODUCTION, ROOT, load_all

from taheet_accounts.api.peers import WITH_PLAYER_DATA
from taheet_launcher.services import SERVICES, package_of


@pytest.mark.parametrize("script", ["generate_settings.py", "generate_dashboards.py"])
def test_generated_files_are_current(script):
    run(sys.executable, ROOT / "scripts" / script, "--check")


def test_the_chart_runs_this_version_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == project["version"]


@pytest.mark.parametrize("service", [name for name in SERVICES if name != "gateway"])
def test_a_service_is_allowed_exactly_the_peers_that_its_code_calls(service):
    folders = {name: ROOT / "services" / package_of(name).replace(".", "/") for name in SERVICES}
    files = set(folders[service].rglob("*.py"))
    if service != "history":
        files -= set(folders["history"].rglob("*.py"))
    source = "".join(path.read_text() for path in files)
    called = set(re.findall(r'\.peer\("(\w+)"\)', source))
    if service == "accounts":
        called |= set(WITH_PLAYER_DATA)
    if "follow_results" in source or service == "table":
        called.add("table")
    if "follow_accounts" in source or (service != "accounts" and "operator_gate" in source):
        called.add("accounts")
    allowed = yaml.safe_load((CHART / "files/calls.yaml").read_text())[service]
    assert set(allowed) - {"postgresql", "nats"} == called


def test_every_alert_links_to_a_runbook_entry_of_its_own():
    [group] = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"]
    entries = re.findall(r"^## (Taheet\w+)$", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)
    assert entries == [rule["alert"] for rule in group["rules"]]
    for rule in group["rules"]:
        assert rule["annotations"]["runbook_url"] == f"docs/runbook.md#{rule['alert'].lower()}"


def test_the_production_database_is_the_one_that_the_production_values_expect():
    [database] = load_all(PRODUCTION.with_name("postgresql.yaml").read_text())
    [values], [defaults] = load_all(PRODUCTION.read_text()), load_all((CHART / "values.yaml").read_text())
    limit = database["spec"]["postgresql"]["parameters"]["max_connections"]
    assert int(limit) == values["postgresql"]["maxConnections"]
    images = database["spec"]["imageName"], defaults["postgresql"]["bundled"]["image"]
    server, dumper = (int(re.search(r":(\d+)", image)[1]) for image in images)
    assert server <= dumper
