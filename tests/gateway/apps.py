"""An operator's own apps, as their files in /.well-known/ describe them."""

_ANDROID_APP = {
    "namespace": "android_app",
    "package_name": "com.example.taheet",
    "sha256_cert_fingerprints": [":".join(["A1"] * 32)],
}
_APPLE_APP = {"appIDs": ["ABCDE12345.com.example.taheet"], "components": [{"/": "/lounge/*"}]}

APP_LINKS = {
    "assetlinks.json": [{"relation": ["delegate_permission/common.handle_all_urls"], "target": _ANDROID_APP}],
    "apple-app-site-association": {"applinks": {"details": [_APPLE_APP]}},
}
