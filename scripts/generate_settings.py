"""Writes docs/settings.md, and the settings in the chart's values schema, from the services' classes.

It also copies the chart's values to files/defaults.json, because a template cannot read values.yaml.
"""

import importlib
import json
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

import yaml
from generated_files import ROOT, readable_json, write_or_check
from pydantic import SecretStr
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from taheet_launcher.services import SERVICES, package_of
from taheet_platform.settings import ServiceSettings

CHART = ROOT / "helm/taheet"
SCHEMA = CHART / "values.schema.json"
#: The chart works these out from other values, which its ports, policies and checks also follow.
SET_BY_CHART = {
    *(f"{service}_address" for service in SERVICES),
    *(
        name
        for name in ServiceSettings.model_fields
        if name.startswith(("nats_", "drain_", "tls_", "service_token"))
    ),
    *("port", "admin_port", "advertise_host", "operator_token"),
    *("database_url", "database_password", "database_pool_size", "migrate_on_start"),
    *("otlp_endpoint", "trace_sample_ratio"),
    *("public_url", "smtp_url", "smtp_ca_file", "mail_from", "oidc_providers"),
    *("console_port", "console_host", "console_url", "operator_oidc_providers"),
    *("android_asset_links", "apple_app_site_association"),
    *("push_services", "push_contact", "push_private_key"),
    *("signing_key_secret", "signing_key_secret_also"),
}
BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
SCHEMA_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
INTRODUCTION = """\
# Settings

<!-- Generated from the services' settings classes by `make chart-files`. -->

Every setting is an environment variable, and an empty one counts as unset. `taheet up` passes each on to
its services. In the chart, put them under `settings` or `SERVICE.settings`; those marked † follow from other
[values](../helm/taheet/values.yaml) and are refused there. A service that is given a bad value names the
variable and exits with status 2.
"""

Fields = Mapping[str, FieldInfo]


def own_fields(service: str) -> Fields:
    module = importlib.import_module(f"{package_of(service)}.settings")
    fields: Fields = getattr(module, f"{service.title()}Settings").model_fields
    return {
        name: field
        for name, field in fields.items()
        if repr(field) != repr(ServiceSettings.model_fields.get(name))
    }


def bounds(field: FieldInfo) -> dict[str, float]:
    return {kind: getattr(rule, kind) for rule in field.metadata for kind in BOUNDS if hasattr(rule, kind)}


def choices(field: FieldInfo) -> tuple[str, ...]:
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()


def shown_default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    value = value.get_secret_value() if isinstance(value, SecretStr) else to_jsonable_python(value)
    return "" if value in ("", None) else f"`{value if isinstance(value, str) else json.dumps(value)}`"


def section(title: str, fields: Fields) -> str:
    rows = ["| Variable | Default | Allowed | Meaning |", "|---|---|---|---|"]
    for name, field in fields.items():
        if not field.description:
            raise SystemExit(f"the setting {name} has no description")
        allowed = [f"{BOUNDS[kind]} {bound:,}" for kind, bound in bounds(field).items()]
        allowed += [f"`{choice}`" for choice in choices(field)]
        variable = f"`TAHEET_{name.upper()}`{' †' if name in SET_BY_CHART else ''}"
        cells = [variable, shown_default(field), ", ".join(allowed), field.description]
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return f"## {title}\n\n" + "\n".join(rows) + "\n"


def value_schema(field: FieldInfo) -> dict[str, Any]:
    if options := choices(field):
        # YAML reads a bare on or off as a boolean, which the chart turns back into the word.
        return {"enum": [*options, True, False] if set(options) == {"on", "off"} else list(options)}
    limits = {SCHEMA_BOUNDS[kind]: bound for kind, bound in bounds(field).items()}
    if field.annotation is int:
        return {"type": ["integer", "string"], "pattern": "^[0-9]+$", **limits}
    if field.annotation is float:
        # `--set` gives a fraction as a string.
        return {"type": ["number", "string"], "pattern": "^[0-9.]+$", **limits}
    return {"type": "string"} if field.annotation is str else {}


def settings_schema(fields: Fields) -> dict[str, Any]:
    properties = {
        f"TAHEET_{name.upper()}": value_schema(field)
        for name, field in fields.items()
        if name not in SET_BY_CHART
    }
    return {"type": "object", "additionalProperties": False, "properties": properties}


def main() -> None:
    shared = ServiceSettings.model_fields
    own = {service: own_fields(service) for service in SERVICES}
    sections = [section("Every service", shared), *(section(name.title(), own[name]) for name in SERVICES)]
    schema = json.loads(SCHEMA.read_text("utf-8"))
    schema["definitions"]["sharedSettings"] = settings_schema(shared)
    for service, fields in own.items():
        schema["definitions"][f"{service}Settings"] = settings_schema({**shared, **fields})
    manual = "\n".join([INTRODUCTION, *sections])
    defaults = yaml.safe_load((CHART / "values.yaml").read_text("utf-8"))
    written = {SCHEMA: schema, CHART / "files/defaults.json": defaults}
    write_or_check(
        {ROOT / "docs/settings.md": manual}
        | {path: readable_json(each) + "\n" for path, each in written.items()}
    )


if __name__ == "__main__":
    main()
