import { Code, ConnectError } from "@connectrpc/connect";
import { afterEach, expect, test, vi } from "vitest";
import { networkSilent, outageOf } from "../src/api/outage";

afterEach(() => {
  vi.unstubAllGlobals();
  networkSilent.value = false;
});

test("a failure is blamed on the player's network only with evidence", () => {
  const unanswered = new ConnectError("no answer", Code.DeadlineExceeded);
  const refused = ConnectError.from(new TypeError("Failed to fetch"));
  expect(outageOf(new ConnectError("HTTP 503", Code.Unavailable))).toBe("server");
  expect(outageOf(unanswered)).toBe("server");
  expect(outageOf(refused)).toBe("unreachable");
  networkSilent.value = true;
  expect(outageOf(unanswered)).toBe("silent");
  vi.stubGlobal("navigator", { onLine: false });
  expect(outageOf(refused)).toBe("offline");
});
