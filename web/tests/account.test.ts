import { expect, test } from "vitest";
import { deviceName } from "../src/account/device";
import { nextPath } from "../src/account/next";

test.each([
  ["Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0", "Firefox, Android"],
  ["Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/126.0.0.0 Mobile Safari/537.36", "Chrome, Android"],
  ["Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Version/17.5 Mobile/15E148 Safari/604.1", "Safari, iPhone"],
  ["Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/126.0.0.0 Safari/537.36 Edg/126.0.0.0", "Edge, Windows"],
  ["curl/8", ""],
])("%s is called %j", (agent, name) => {
  expect(deviceName(agent)).toBe(name);
});

test.each([
  ["/lounge/KRMT4829?x=1", "/lounge/KRMT4829?x=1"],
  ["https://other.example/", undefined],
  ["//other.example", undefined],
  ["/\\other.example", undefined],
  ["/.//other.example", undefined],
  ["//", undefined],
  ["", undefined],
])("the way back %j leads to %s", (next, path) => {
  expect(nextPath(`?${new URLSearchParams({ next })}`, "https://game.example")).toBe(path);
});
