import { expect, test } from "vitest";
import { loungeNamed } from "../src/lounge/address";

test("a public Lounge's address is read as its id, and anything else is left to the server", () => {
  const loungeId = "0123456789abcdef".repeat(2);
  expect(loungeNamed(loungeId)).toEqual({ loungeId });
  expect(loungeNamed(`\u200fتعال https://example.com/lounge/${loungeId}?from=chat`)).toEqual({ loungeId });
  expect(loungeNamed("krmt ٤٨٢٩")).toEqual({ code: "krmt ٤٨٢٩" });
});
