import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isOlder, VERSION } from "../src/api/version";

test("the client names the project's release", () => {
  expect(readFileSync("../pyproject.toml", "utf8")).toContain(`\nversion = "${VERSION}"\n`);
});

test("versions are compared by their numbers, and a missing one is nought", () => {
  const minimums = ["", "0.1.9", "0.2", "0.2.0.0", "0.2.0.1", "0.10", "1"];
  expect(minimums.filter((minimum) => isOlder("0.2.0-rc1", minimum))).toEqual(["0.2.0.1", "0.10", "1"]);
});
