"""Checks of the two files by which an operator's Android and iOS apps claim the game's links.

A phone that cannot use one says nothing and opens the browser, so the gateway refuses a mistake at start.
"""

import json
import re
from typing import Any

# Apple's limit. Linux allows an environment variable no more.
MAX_BYTES = 128 * 1024 - 64

_PACKAGE = re.compile(r"[A-Za-z]\w*(\.[A-Za-z]\w*)+", re.ASCII)
_FINGERPRINT = re.compile(r"[0-9A-F]{2}(:[0-9A-F]{2}){31}")
_APP_ID = re.compile(r"[0-9A-Z]{10}\.[A-Za-z0-9.-]+")
_APPLE_SERVICES = ("applinks", "webcredentials", "appclips", "activitycontinuation")


def check_asset_links(text: str) -> None:
    """Raises `ValueError` unless it is a Digital Asset Links statement list."""
    statements = _parsed(text)
    if not _is_list_of(statements, dict):
        raise ValueError('must be a JSON list of statements, each with "relation" and "target"')
    for number, statement in enumerate(statements, 1):
        if not isinstance(statement.get("include"), str) and (fault := _statement_fault(statement)):
            raise ValueError(f"statement {number} needs {fault}")


def check_site_association(text: str) -> None:
    """Raises `ValueError` unless it is an `apple-app-site-association` file."""
    file = _parsed(text)
    services = {name: file[name] for name in _APPLE_SERVICES if name in file} if type(file) is dict else {}
    if not _is_list_of(list(services.values()), dict):
        raise ValueError('must be a JSON object such as {"applinks": {"details": [...]}}')
    for name, service in services.items():
        if name != "applinks":
            _check_app_ids(f'"{name}"', "apps", service.get("apps"))
            continue
        if not _is_list_of(service.get("details"), dict):
            raise ValueError('"applinks" needs "details", a list with an object for each app')
        for number, detail in enumerate(service["details"], 1):
            # Before iOS 13 the keys were "appID" and "paths", and they are still read.
            _check_app_ids(f"detail {number}", "appIDs", detail.get("appIDs", [detail.get("appID")]))
            if not (_is_list_of(detail.get("components"), dict) or _is_list_of(detail.get("paths"), str)):
                raise ValueError(f'detail {number} needs "components", such as [{{"/": "/lounge/*"}}]')


def _statement_fault(statement: dict[str, Any]) -> str | None:
    if not _is_list_of(statement.get("relation"), str):
        return '"relation", such as ["delegate_permission/common.handle_all_urls"]'
    target = statement.get("target")
    if not isinstance(target, dict) or target.get("namespace") not in ("android_app", "web"):
        return 'a "target" whose "namespace" is "android_app" or "web"'
    if target["namespace"] == "web":
        return None if isinstance(target.get("site"), str) else 'a "site" in its target'
    if not _all_match([target.get("package_name")], _PACKAGE):
        return 'a "package_name" such as com.example.taheet'
    if not _all_match(target.get("sha256_cert_fingerprints"), _FINGERPRINT):
        return '"sha256_cert_fingerprints", a list, each of 32 upper-case hexadecimal bytes with colons'
    return None


def _check_app_ids(place: str, key: str, ids: object) -> None:
    if not _all_match(ids, _APP_ID):
        raise ValueError(f'{place} needs "{key}", a list of ids such as ABCDE12345.com.example.taheet')


def _parsed(text: str) -> Any:
    if len(text.encode()) > MAX_BYTES:
        raise ValueError(f"is over {MAX_BYTES} bytes")
    try:
        return json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"must be the file's JSON, not its path: {error}") from None


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, kind) for each in value)


def _all_match(value: Any, pattern: re.Pattern[str]) -> bool:
    return _is_list_of(value, str) and all(map(pattern.fullmatch, value))
