"""Link previews, and the files that open links in an operator's own apps."""

import json
from html.parser import HTMLParser
from unittest.mock import Mock

import pytest
from pydantic import ValidationError
from tests.gateway.apps import APP_LINKS
from tests.gateway.conftest import PUBLIC_URL

from taheet_gateway.settings import GatewaySettings
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.web_client import CONSOLE_FILES, WebClient

STATEMENT = APP_LINKS["assetlinks.json"][0]
DETAIL = APP_LINKS["apple-app-site-association"]["applinks"]["details"][0]


def graph(page):
    found = {}

    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            named = dict(attributes)
            if "property" in named:
                found[named["property"]] = named["content"]

    Tags().feed(page.decode())
    return found


def served(client, path, headers):
    connection = Mock()
    client.serve(connection, Request(b"GET", path, headers, keep_alive=True, takes_chunks=True))
    return connection.respond_page.call_args.args[2]


async def test_each_kind_of_link_has_a_preview_whose_picture_is_served(wire):
    titles = set()
    for path in ("/", "/lounge/ABCD1234", "/friend/ABCD1234", "/tournament/ABCD1234", "/room/1"):
        tags = graph(await (await wire.get(path)).piece())
        titles.add(tags["og:title"])
        picture = await wire.get(tags["og:image"].removeprefix("http://test"), method="HEAD")
        assert (picture.status, picture.headers["content-type"]) == (200, tags["og:image:type"])
    assert len(titles) == 5


def test_a_preview_holds_nothing_of_its_link_and_a_host_stays_text():
    client, host = WebClient(), {b"host": b"a'&lt;b", b"x-forwarded-proto": b"https"}
    page = served(client, b"/lounge/ABCD1234", host)
    assert page == served(client, b'/lounge/%22%3E%3Cscript%3E?x="><b>', host)
    assert graph(page)["og:image"] == "https://a'&lt;b/preview.jpg"
    assert not graph(served(WebClient(CONSOLE_FILES), b"/lounge/ABCD1234", host))


async def test_the_public_url_outranks_the_host_that_was_asked(other_wire):
    tags = graph(await (await other_wire.get("/friend/ABCD1234")).piece())
    assert tags["og:image"] == f"{PUBLIC_URL}/preview.jpg"


@pytest.mark.parametrize("name", APP_LINKS)
async def test_an_apps_file_is_served_as_json_only_if_it_was_given(wire, other_wire, name):
    assert (await wire.get(f"/.well-known/{name}")).status == 404
    answer = await other_wire.get(f"/.well-known/{name}")
    assert (answer.status, answer.headers["content-type"]) == (200, "application/json")
    assert json.loads(await answer.piece()) == APP_LINKS[name]


def android(**target):
    return "android_asset_links", [STATEMENT, STATEMENT | {"target": STATEMENT["target"] | target}]


def apple(**detail):
    return "apple_app_site_association", {"applinks": {"details": [detail]}}


def settings_with(name, value):
    return GatewaySettings(
        service_token="s" * 16, **{name: value if type(value) is str else json.dumps(value)}
    )


@pytest.mark.parametrize(
    ("name", "value", "told"),
    [
        ("android_asset_links", "/etc/assetlinks.json", "JSON, not its path"),
        ("android_asset_links", "[" * 100_000, "JSON"),
        ("android_asset_links", " " * 200_000, "is over"),
        ("android_asset_links", STATEMENT, "list of statements"),
        ("android_asset_links", [{"target": {}}], 'statement 1 needs "relation"'),
        (*android(namespace=["ios"]), "namespace"),
        (*android(package_name="taheet"), 'statement 2 needs a "package_name"'),
        (*android(sha256_cert_fingerprints=["ab:" * 31 + "ab"]), "upper-case"),
        ("apple_app_site_association", [DETAIL], "JSON object"),
        ("apple_app_site_association", {"applinks": {}}, '"details"'),
        ("apple_app_site_association", {"webcredentials": {"apps": []}}, '"apps"'),
        (*apple(appIDs=["com.example.taheet"]), "ABCDE12345"),
        (*apple(appIDs=DETAIL["appIDs"]), '"components"'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_that_a_phone_could_not_use_is_refused_with_what_it_lacks(name, value, told):
    with pytest.raises(ValidationError, match=told):
        settings_with(name, value)


def test_the_older_and_rarer_forms_are_taken():
    for name, value in (
        apple(appID=DETAIL["appIDs"][0], paths=["*"]),
        android(namespace="web", site="https://taheet.test"),
        ("android_asset_links", [{"include": "https://taheet.test/more.json"}]),
    ):
        assert json.loads(getattr(settings_with(name, value), name)) == value
