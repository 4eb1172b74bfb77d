"""What the chart makes of its values, and which it refuses."""

import itertools
import json

import pytest
import yaml
from tests.chart.programs import conda_program, run
from tests.chart.rendering import (
    CHART,
    COMPONENT,
    PRODUCTION,
    ROOT,
    Objects,
    load_all,
    released,
    render,
    template,
)
from tests.gateway.apps import APP_LINKS

from taheet_accounts.settings import AccountsSettings
from taheet_launcher.services import SERVICES

pytestmark = pytest.mark.slow

CALLS = yaml.safe_load((CHART / "files/calls.yaml").read_text())


@pytest.fixture(scope="module", params=["default", "production"])
def objects(request):
    return render(
        {"backup": {"enabled": True}}, *(["--values", PRODUCTION] if request.param == "production" else [])
    )


def variables(pod, kind="containers"):
    listed = pod["spec"][kind][-1]["env"]
    by_name = {each["name"]: each.get("value") for each in listed}
    assert len(by_name) == len(listed), "Helm 4 refuses a repeated variable"
    return by_name


@pytest.mark.parametrize("values", [CHART / "values.yaml", ROOT / "k8s/kind/values.yaml", PRODUCTION])
def test_helm_lint_finds_nothing(values):
    run(conda_program("helm"), "lint", "--strict", CHART, "--values", values)


def test_actionlint_accepts_the_workflow():
    run(conda_program("actionlint"), "-shellcheck=", ROOT / ".github/workflows/ci.yml")


def test_every_group_of_values_refuses_an_unknown_key():
    misspelt = []

    def with_typos(group):
        if not isinstance(group, dict) or not group or "grafana_dashboard" in group:
            return group
        misspelt.append(typo := f"typo{len(misspelt)}x")
        return {key: with_typos(value) for key, value in group.items()} | {typo: 1}

    refusal = template(with_typos(yaml.safe_load((CHART / "values.yaml").read_text())), check=False)
    assert len(misspelt) > 50
    assert [typo for typo in misspelt if typo not in refusal.stderr] == []


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("settings.TAHEET_LOG_LEVL=debug", "TAHEET_LOG_LEVL"),
        ("settings.TAHEET_LOG_LEVEL=loud", "TAHEET_LOG_LEVEL"),
        ("ranking.settings.TAHEET_DAILY_BONUS=5", "TAHEET_DAILY_BONUS"),
        ("economy.settings.TAHEET_DAILY_BONUS=0", "TAHEET_DAILY_BONUS"),
        ("table.settings.TAHEET_DATABASE_POOL_SIZE=50", "TAHEET_DATABASE_POOL_SIZE"),
        ("table.replicas=two", "replicas"),
        ("table.resources.limits.memory=1GB", "memory"),
        ("tracing.endpoint=collector", "endpoint"),
        ("table.replicas=21", "310 PostgreSQL connections"),
        ("table.autoscaling.enabled=true,table.autoscaling.maxReplicas=21", "310 PostgreSQL connections"),
        ("table.autoscaling.enabled=true,table.autoscaling.minReplicas=11", "minReplicas"),
        ("postgresql.external.host=db", "roles.accounts.passwordSecret.name"),
        ("nats.external.user=taheet", "passwordSecret.name"),
        ("httpRoute.enabled=true", "parentRefs"),
        ("history.replicas=33", "306 PostgreSQL connections"),
        ("nats.maxStreamSize=1.6Gi", "nats.maxStreamSize"),
        ("backup.restore.file=latest", "backup.enabled"),
        ("backup.enabled=true,backup.restore.file=../x", "file"),
        ("accounts.oidcProvidersSecret.name=oidc", "accounts.publicUrl"),
        ("accounts.mail.urlSecret.name=smtp,accounts.publicUrl=https://play.test", "accounts.mail.from"),
        ("accounts.settings.TAHEET_SMTP_URL=smtp://secret@mail", "TAHEET_SMTP_URL"),
        ("console.oidcProvidersSecret.name=staff", "console.url"),
        ("pods.sidecars[0].name=proxy", "image"),
    ],
)
def test_a_bad_value_is_refused_by_name(option, named):
    refusal = template({}, "--set", option, check=False)
    assert refusal.returncode
    assert named in refusal.stderr


def test_the_default_limit_holds_every_service_at_its_largest():
    objects = render({service: {"autoscaling": {"enabled": True}} for service in SERVICES})
    assert all("replicas" not in each["spec"] for each in objects.of("Deployment"))
    connections = sum(
        2
        * objects.named("HorizontalPodAutoscaler", f"taheet-{service}")["spec"]["maxReplicas"]
        * int(variables(objects.pod(service)).get("TAHEET_DATABASE_POOL_SIZE", 0))
        for service in SERVICES
    )
    limit = objects.pod("postgresql")["spec"]["containers"][0]["args"][-1]
    assert 0 < connections < int(limit.removeprefix("max_connections="))


def test_settings_arrive_in_the_form_that_the_services_read():
    queues = [{"id": "big", "seats": 13, "stake": 1_000_000}]
    objects = render(
        {
            "settings": {"TAHEET_LOG_LEVEL": "debug", "TAHEET_RATE_LIMITS": False},
            "economy": {"settings": {"TAHEET_LOG_LEVEL": "error", "TAHEET_STARTING_COINS": 5_000_000}},
            "matchmaking": {"settings": {"TAHEET_QUEUES": queues}},
        }
    )
    economy, matchmaking = variables(objects.pod("economy")), variables(objects.pod("matchmaking"))
    assert (economy["TAHEET_LOG_LEVEL"], matchmaking["TAHEET_LOG_LEVEL"]) == ("error", "debug")
    assert (economy["TAHEET_STARTING_COINS"], economy["TAHEET_RATE_LIMITS"]) == ("5000000", "off")
    assert json.loads(matchmaking["TAHEET_QUEUES"]) == queues
    assert variables(objects.pod("economy"), "initContainers")["TAHEET_LOG_LEVEL"] == "error"


def test_values_written_for_the_first_release_still_fit(tmp_path):
    assert render({}, "--values", released(tmp_path, "k8s/production/values.yaml")).pod("history")
    at_its_connection_limit = {"table": {"replicas": 20}}
    assert render(at_its_connection_limit, "--values", released(tmp_path, "helm/taheet/values.yaml"))


def test_extras_reach_the_service_its_migration_and_the_jobs_that_use_the_database():
    url = {"name": "TAHEET_DATABASE_URL", "value": "postgresql://127.0.0.1/taheet"}
    objects = render(
        {
            "backup": {"enabled": True, "upload": {"image": "rclone"}, "restore": {"file": "latest"}},
            "serviceAccount": {"annotations": {"eks.amazonaws.com/role-arn": "arn"}},
            "pods": {
                "sidecars": [{"name": "proxy", "image": "proxy", "securityContext": {"runAsUser": 7}}],
                "extraEnv": [{"name": "REGION", "value": "me-1"}],
                "extraEnvFrom": [{"secretRef": {"name": "more"}}],
                "extraVolumes": [{"name": "socket", "emptyDir": {}}],
                "extraVolumeMounts": [{"name": "socket", "mountPath": "/socket"}],
            },
            "table": {"extraEnv": [url], "sidecars": [{"name": "profiler", "image": "profiler"}]},
        }
    )
    assert objects.named("ServiceAccount", "taheet")["metadata"]["annotations"]
    for component in [*SERVICES, "audit", "backup", "restore"]:
        spec = objects.pod(component)["spec"]
        proxy, *others = spec["initContainers"] + spec["containers"]
        assert (proxy["name"], proxy["restartPolicy"]) == ("proxy", "Always")
        assert proxy["securityContext"].items() >= {"runAsUser": 7, "readOnlyRootFilesystem": True}.items()
        assert ("profiler" in [each["name"] for each in others]) == (component == "table")
        assert {"name": "socket", "emptyDir": {}} in spec["volumes"]
        for container in (each for each in others if each["name"] not in ("profiler", "upload")):
            assert {"name": "REGION", "value": "me-1"} in container["env"]
            assert container["envFrom"] == [{"secretRef": {"name": "more"}}]
            assert {"name": "socket", "mountPath": "/socket"} in container["volumeMounts"]
    for component in ("table", "history"):
        assert variables(objects.pod(component))[url["name"]] == url["value"]
    backup = objects.pod("backup")["spec"]
    assert (backup["initContainers"][-1]["name"], backup["containers"][0]["name"]) == ("backup", "upload")


def test_only_accounts_gets_the_secrets_for_mail_and_sign_in_and_a_way_out_to_their_servers():
    accounts = {
        "mail": {"urlSecret": {"name": "smtp"}, "port": 465, "from": "a@b.test", "caSecret": {"name": "ca"}},
        "oidcProvidersSecret": {"name": "oidc"},
        "signingKeySecret": {"name": "signing"},
    }
    before, after = (render({"accounts": values}, "--values", PRODUCTION) for values in ({}, accounts))
    given = variables(after.pod("accounts"))
    assert given["TAHEET_PUBLIC_URL"] == "https://play.example.com"
    added = {
        name.removeprefix("TAHEET_").lower() for name in given.keys() - variables(before.pod("accounts"))
    }
    assert len(added) == 6 and added <= AccountsSettings.model_fields.keys()
    for service in SERVICES:
        assert (after.pod(service) != before.pod(service)) == (service == "accounts")
        labels = after.pod(service)["metadata"]["labels"]
        for port in (465,) if service == "social" else (465, 443):
            assert after.allows(labels, {}, port) == (service == "accounts")
            assert not before.allows(labels, {}, port)


def test_the_gateway_is_given_the_files_of_the_operators_apps():
    android, apple = APP_LINKS.values()
    objects = render({"gateway": {"appLinks": {"android": android, "apple": apple}}}, "--values", PRODUCTION)
    given = variables(objects.pod("gateway"))
    assert json.loads(given["TAHEET_ANDROID_ASSET_LINKS"]) == android
    assert json.loads(given["TAHEET_APPLE_APP_SITE_ASSOCIATION"]) == apple
    assert given["TAHEET_PUBLIC_URL"] == "https://play.example.com"


def test_while_a_dump_is_restored_nothing_else_uses_the_database():
    objects = render({"backup": {"enabled": True, "restore": {"file": "latest"}}}, "--values", PRODUCTION)
    assert {each["spec"]["replicas"] for each in objects.of("Deployment")} == {0}
    assert not objects.of("HorizontalPodAutoscaler")
    assert all(each["spec"]["suspend"] for each in objects.of("CronJob"))


@pytest.mark.parametrize(("size", "limit"), [("2Gi", 2**30), ("1.5G", 750_000_000), (4 * 10**9, 2 * 10**9)])
def test_the_stream_is_limited_to_half_of_the_bundled_volume(size, limit):
    objects = render({"nats": {"bundled": {"storage": {"size": size}}}})
    for service in (each for each in SERVICES if "nats" in CALLS[each]):
        assert variables(objects.pod(service))["TAHEET_NATS_MAX_BYTES"] == str(limit)
    assert limit < int(variables(objects.pod("nats"))["STORE_BYTES"]) < 2 * limit


def test_an_external_database_may_have_an_ipv6_address_and_libpqs_options():
    external = {"host": "fd00::5", "database": "my db", "caSecret": {"name": ""}}
    external["options"] = {"sslrootcert": "system", "connect_timeout": 5}
    pod = render({"postgresql": {"external": external}}, "--values", PRODUCTION).pod("table")
    assert variables(pod)["TAHEET_DATABASE_URL"] == (
        "postgresql://taheet_table@[fd00::5]:5432/my%20db?sslmode=verify-full&connect_timeout=5&sslrootcert=system"
    )


def test_with_a_named_secret_every_rendering_is_the_same():
    values = {"secrets": {"existingSecret": "mine"}}
    assert render(values) == render(values)
    assert not render(values).of("Secret")


def test_the_longest_release_name_gives_distinct_names_that_fit():
    names = [{each["metadata"]["name"] for each in render(release="a" * 52 + last)} for last in "xy"]
    assert not names[0] & names[1]
    assert max(map(len, names[0])) <= 52


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_has_probes_resources_a_budget_a_spread_and_time_to_drain(objects, service):
    pod = objects.pod(service)
    assert {"startupProbe", "readinessProbe", "livenessProbe"} <= pod["spec"]["containers"][0].keys()
    assert pod["spec"]["containers"][0]["resources"]["requests"].keys() == {"cpu", "memory"}
    budget = objects.named("PodDisruptionBudget", f"taheet-{service}")["spec"]
    assert budget["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
    assert "kubernetes.io/hostname" in [
        each["topologyKey"] for each in pod["spec"]["topologySpreadConstraints"]
    ]
    drain = sum(int(variables(pod)[f"TAHEET_DRAIN_{name}"]) for name in ("SECONDS", "DELAY_SECONDS"))
    assert pod["spec"]["terminationGracePeriodSeconds"] >= drain + 10


def test_an_upgrade_from_the_release_does_not_restart_the_bundled_database(tmp_path):
    old_chart = released(tmp_path, "helm/taheet")
    before = run(conda_program("helm"), "template", "taheet", old_chart, "--namespace", "taheet").stdout
    assert render().pod("postgresql") == Objects(load_all(before)).pod("postgresql")


def test_a_bundled_store_takes_the_probe_figures_that_are_raised_above_its_own():
    liveness = {"periodSeconds": 15, "timeoutSeconds": 1, "failureThreshold": 6}
    objects = render({"pods": {"probes": {"liveness": liveness}}})
    for store, expected in {"postgresql": [15, 5, 12], "nats": [20, 5, 6]}.items():
        probe = objects.pod(store)["spec"]["containers"][0]["livenessProbe"]
        assert [probe[key] for key in liveness] == expected


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_is_given_no_other_services_credentials(objects, service):
    spec = json.dumps(objects.pod(service))
    for role in {*SERVICES, "auditor"} - {"gateway", "history"}:
        given = f"{role}-database-password" in spec or f'"postgresql-{role}"' in spec
        assert given == (role == {"history": "table", "social": "ranking"}.get(service, service))
    assert ("operator-token" in spec) == (service in ("gateway", "accounts"))
    assert "postgres-password" not in spec


def test_network_policies_allow_the_listed_calls_and_no_others(objects):
    labels = {
        pod["metadata"]["labels"][COMPONENT]: pod["metadata"]["labels"] for pod in objects.pod_templates()
    }
    labels.setdefault("postgresql", {"cnpg.io/cluster": "postgresql"})
    labels.setdefault("nats", {"app.kubernetes.io/name": "nats"})
    labels["restore"] = labels["backup"] | {COMPONENT: "restore"}
    for caller, callee in itertools.product(CALLS, labels.keys() - {"test", "backup-volume"}):
        port = {"postgresql": 5432, "nats": 4222}.get(callee, 8080)
        assert objects.allows(labels[caller], labels[callee], port) == (callee in CALLS[caller]), (
            caller,
            callee,
        )
    for callee in SERVICES:
        assert objects.allows(labels["test"], labels[callee], 8080) == (callee == "gateway")
        assert not objects.allows({"app": "stranger"}, labels[callee], 8080) or callee == "gateway"


def test_by_default_only_its_own_pod_reaches_the_console(objects):
    gateway = objects.pod("gateway")
    assert variables(gateway)["TAHEET_CONSOLE_HOST"] == "127.0.0.1"
    assert not objects.allows({}, gateway["metadata"]["labels"], 8081)
    assert "console" not in json.dumps([objects.of(kind) for kind in ("Service", "Ingress", "HTTPRoute")])


def test_the_production_values_refuse_operators_on_the_public_port():
    assert (
        variables(render({}, "--values", PRODUCTION).pod("gateway"))["TAHEET_PUBLIC_OPERATOR_CALLS"] == "off"
    )


def test_the_consoles_service_admits_only_the_named_peers():
    peers = [{"podSelector": {"matchLabels": {"app": "vpn"}}}]
    objects = render({"console": {"service": {"enabled": True}}, "networkPolicy": {"consoleFrom": peers}})
    gateway, service = objects.pod("gateway"), objects.named("Service", "taheet-console")["spec"]
    labels = gateway["metadata"]["labels"]
    ports = {each["name"]: each["containerPort"] for each in gateway["spec"]["containers"][0]["ports"]}
    port = ports[service["ports"][0]["targetPort"]]
    assert service["selector"].items() <= labels.items()
    assert (
        variables(gateway).items() >= {"TAHEET_CONSOLE_HOST": "*", "TAHEET_CONSOLE_PORT": str(port)}.items()
    )
    assert objects.allows({"app": "vpn"}, labels, port)
    assert not objects.allows({"app": "stranger"}, labels, port)


def test_operators_providers_reach_only_accounts_with_a_way_out_to_them():
    objects = render({"console": {"oidcProvidersSecret": {"name": "staff"}, "url": "http://127.0.0.1:8081"}})
    assert variables(objects.pod("accounts"))["TAHEET_CONSOLE_URL"] == "http://127.0.0.1:8081"
    for service in SERVICES:
        pod = objects.pod(service)
        assert ("TAHEET_OPERATOR_OIDC_PROVIDERS" in variables(pod)) == (service == "accounts")
        assert objects.allows(pod["metadata"]["labels"], {}, 443) == (service in ("accounts", "social"))


def test_social_has_rankings_role_and_extras_until_it_is_given_its_own():
    values = {"ranking": {"sidecars": [{"name": "proxy", "image": "proxy"}]}}
    own = {"postgresql": {"external": {"roles": {"social": {"passwordSecret": {"name": "own"}}}}}}
    for given, user, first in ((values, "ranking", "proxy"), (values | own, "social", "migrate")):
        pod = render(given, "--values", PRODUCTION).pod("social")
        assert variables(pod)["TAHEET_DATABASE_URL"].startswith(f"postgresql://taheet_{user}@")
        assert pod["spec"]["initContainers"][0]["name"] == first
        assert ("postgresql-ranking" in json.dumps(pod)) == (user == "ranking")


def test_push_has_its_list_its_contact_and_a_way_out_only_while_it_is_on():
    push = {"services": ["a.test", "*.b.test"], "privateKeySecret": {"name": "vapid"}}
    on, off = (render({"social": {"push": it}}, "--values", PRODUCTION) for it in (push, {"enabled": False}))
    given, labels = variables(on.pod("social")), on.pod("social")["metadata"]["labels"]
    assert given["TAHEET_PUSH_SERVICES"] == "a.test,*.b.test" and "TAHEET_PUSH_PRIVATE_KEY" in given
    assert given["TAHEET_PUSH_CONTACT"] == "postmaster@play.example.com"
    assert variables(off.pod("social"))["TAHEET_PUSH_SERVICES"] == "off"
    assert on.allows(labels, {}, 443) and not off.allows(labels, {}, 443)


def test_both_ways_in_are_set_up_for_long_streams():
    objects = render({"ingress": {"enabled": True}}, "--values", PRODUCTION)
    assert objects.of("HTTPRoute")[0]["spec"]["rules"][0]["timeouts"] == {"request": "0s"}
    annotations = objects.of("Ingress")[0]["metadata"]["annotations"]
    assert annotations["nginx.org/proxy-buffering"] == "False"
    # Contour reads 0s as Envoy's default of 15 s, and Cilium takes only a duration.
    assert annotations["projectcontour.io/response-timeout"] == "infinity"
    assert annotations["ingress.cilium.io/request-timeout"] == "0s"
    assert [port["name"] for port in objects.named("Service", "taheet")["spec"]["ports"]] == ["http"]
