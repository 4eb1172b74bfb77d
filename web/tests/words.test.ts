import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { create } from "@bufbuild/protobuf";
import { afterEach, expect, test } from "vitest";
import { HintSchema, PhraseSchema } from "../src/gen/taheet/table/v1/room_pb";
import { clock, countdown, signed } from "../src/language/format";
import { chosenLanguage, preferredLanguage } from "../src/language/language";
import type { Phrase } from "../src/language/phrase";
import { cardCount, cardsTaken } from "../src/words/cards";
import { advise, hintReasons } from "../src/words/coach";
import { reasons } from "../src/words/reasons";
import { sayings, table } from "../src/words/table";

const ARABIC = /\p{Script=Arabic}/u;
const plain = (text: string) => text.replace(/[\u2066-\u2069]/g, "");
const inBoth = (text: unknown) => /[a-z]/.test((text as Phrase)?.en ?? "") && ARABIC.test((text as Phrase)?.ar ?? "");

afterEach(() => {
  chosenLanguage.value = null;
});

test("every refusal in the protos has both translations", () => {
  const codes = readdirSync("../proto", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".proto"))
    .flatMap((name) => [...readFileSync(`../proto/${name}`, "utf8").matchAll(/^\s*REASON_(\w+) = [1-9]/gm)])
    .map(([, code]) => code as string);
  expect(codes).toContain("MUST_FOLLOW_SUIT");
  expect(codes.filter((code) => !inBoth(reasons[code]))).toEqual([]);
  expect(Object.keys(reasons).filter((code) => !codes.includes(code))).toEqual([]);
});

test("every table-talk phrase has both translations, or is an emoji", () => {
  for (const { name, number } of PhraseSchema.values.slice(1)) {
    const saying = sayings[number as keyof typeof sayings];
    if (name.includes("EMOJI")) expect(saying.ar + saying.en, name).toMatch(/^\p{Emoji_Presentation}{2}$/u);
    else expect(inBoth(saying), name).toBe(true);
  }
});

test("every reason that the coach can give has both translations", { timeout: 60_000 }, () => {
  const program = "from taheet_bots import HintReason; print(*HintReason)";
  const codes = execFileSync("../.venv/bin/python", ["-c", program], { encoding: "utf8" }).trim().split(" ");
  expect(Object.keys(hintReasons).sort()).toEqual(codes.sort());
  expect(codes.filter((code) => !inBoth(hintReasons[code]))).toEqual([]);
});

test("a hint with a code from a later server still names its card", () => {
  chosenLanguage.value = "en";
  expect(plain(advise(create(HintSchema, { card: "TH", reason: "NEW" }), { seats: [] }))).toMatch(
    /^Play 10♥\. No one fact/,
  );
});

test("both languages of every phrase have the same slots", () => {
  const phrasesIn = (value: unknown): Phrase[] => {
    if (typeof value === "function") return "ar" in value ? [value as Phrase] : [];
    return value && typeof value === "object" ? Object.values(value).flatMap(phrasesIn) : [];
  };
  const phrases = phrasesIn(import.meta.glob(["../src/words/*.ts", "../console/words/*.ts"], { eager: true }));
  const slots = (text: string) => text.match(/\{\w+\}/g)?.sort() ?? [];
  expect(phrases.length).toBeGreaterThan(300);
  for (const { en, ar } of phrases) expect(slots(ar), en).toEqual(slots(en));
});

test("Arabic counts take the form that their number asks for", () => {
  chosenLanguage.value = "ar";
  expect([1, 2, 3, 10, 11, 52].map(cardCount)).toEqual([
    "ورقة واحدة",
    "ورقتان",
    "3 أوراق",
    "10 أوراق",
    "11 ورقة",
    "52 ورقة",
  ]);
  expect(cardsTaken(2)).toBe("ورقتين");
});

test("names, signed numbers and clocks are isolated from the sentence around them", () => {
  chosenLanguage.value = "ar";
  expect(table.turnOf({ name: "Sam {name} 7" })).toBe("دور \u2068Sam {name} 7\u2069");
  expect(signed(-1250n)).toBe("\u2066−1,250\u2069");
  expect([clock(65_000), clock(3_725_000), clock(-5)].map(plain)).toEqual(["1:05", "1:02:05", "0:00"]);
});

test("the language follows the browser, and is Arabic otherwise", () => {
  expect([["en-GB", "ar"], ["fr", "ar-SA", "en"], ["fr"], []].map(preferredLanguage)).toEqual(["en", "ar", "ar", "ar"]);
});

test("a countdown shows nought only when the time has come", () => {
  const shown = [97_000, 59_001, 1, 0, -5].map((ms) => countdown(ms).slice(1, -1));
  expect(shown).toEqual(["1:37", "1:00", "0:01", "0:00", "0:00"]);
});
